"""PSOGPR and BSALSSVM: presets, the choice of a form, and the calibration of intervals."""
