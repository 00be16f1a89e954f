"""The one fitted model: its preparation, predictor, distribution and calibration."""
