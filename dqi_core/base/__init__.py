"""Errors, progress, ids, paths and downloads."""
