"""Results in, something to read out: findings, tables, charts and reports."""
