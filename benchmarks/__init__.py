"""One command for each figure in the manual: see docs/benchmarks.md."""
