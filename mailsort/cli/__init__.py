"""The command line. Commands import their use case when run, so that `--help` stays quick."""
