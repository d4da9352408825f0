"""The `mailsort` command."""

import click


@click.group()
def main() -> None:
    """Make a Maildir organize itself."""
