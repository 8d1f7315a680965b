"""`python scripts/dev.py benchmark`: the table of docs/performance.md."""
