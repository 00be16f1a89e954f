"""A study for a reader who was not there: one HTML page, or a workbook."""
