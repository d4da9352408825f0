"""`mailsort evaluate`."""

from pathlib import Path
from typing import Any

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.settings import settings_from, settings_options
from mailsort.cli.terminal import print_json, progress_bar
from mailsort.errors import UsageError


@click.command()
@click.argument("names", nargs=-1, metavar="[FOLDER]...")
@click.option(
    "--labelled",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Use this mail instead of yours: a subdirectory or a Maildir for each label.",
)
@click.option("--no-filing", is_flag=True, help="Only cluster: do not replay the filing of new mail.")
@settings_options
@maildir_option
@json_option
def evaluate(
    names: tuple[str, ...],
    labelled: Path | None,
    no_filing: bool,
    maildir: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure how well mailsort finds your own folders again. Moves nothing.

    It pools the mail of each FOLDER, by default all but the inbox, bins, Sent, Drafts, Trash, Junk and
    Archive. It then clusters that mail as `reorganize` would, and files it in date order as `sort` would.
    """
    if labelled and maildir:
        raise UsageError("--labelled and --maildir contradict each other.", "Leave one of them out.")
    settings = settings_from(**options)
    with progress_bar() as progress:
        from mailsort import locations
        from mailsort.cli import evaluations
        from mailsort.config import load_config
        from mailsort.evaluation.evaluate import evaluate_pool
        from mailsort.evaluation.pool import pool_directory, pool_folders
        from mailsort.mailbox.opening import open_mailbox

        precision = None if no_filing else load_config(locations.config_file()).precision
        if labelled:
            pool = pool_directory(labelled, names, progress)
        else:
            pool = pool_folders(open_mailbox(maildir), names, progress)
        evaluation = evaluate_pool(pool, settings, precision, progress)
    if as_json:
        print_json(evaluations.as_data(evaluation))
    else:
        evaluations.show(evaluation)
