"""Fuzzers for the readers. `python -m fuzz` runs them all."""
