"""Speed and memory, as docs/results.md gives them. Run `python -m benchmarks --help`."""
