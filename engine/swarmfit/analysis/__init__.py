"""Metrics, bins and paired tests: arrays in, tables out."""
