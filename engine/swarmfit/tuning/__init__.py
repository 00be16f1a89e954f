"""From a table to a fitted model: prepare, then screen, select, tune and calibrate."""
