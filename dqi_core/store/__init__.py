"""The workspace on disk. Nothing here computes."""
