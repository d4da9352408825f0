"""Options that several commands share."""

from pathlib import Path

import click

maildir_option = click.option(
    "--maildir",
    type=click.Path(path_type=Path),
    help="The Maildir. Default: $MAILDIR, the config file, ~/Maildir or ~/Mail.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
