"""Colours, HTML, charts and sentences."""
