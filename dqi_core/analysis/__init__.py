"""Metrics and summaries: pure functions of tables."""
