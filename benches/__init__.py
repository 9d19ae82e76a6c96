"""Times semframe beside its peers. Run `python -m benches --help`."""
