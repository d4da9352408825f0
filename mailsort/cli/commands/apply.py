"""`mailsort apply`."""

from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, print_json, say


@click.command()
@click.argument("plan", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--yes", "-y", is_flag=True, help="Do not ask before moving.")
@maildir_option
@json_option
def apply(plan: Path | None, yes: bool, maildir: Path | None, as_json: bool) -> None:
    """Carry out a saved plan, or the one that is pending.

    PLAN is a file written by `mailsort reorganize --save`. Without it, this finishes the plan that waits
    for a sync or was interrupted.
    """
    from mailsort.cli import moving
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.moving.apply import finish_pending
    from mailsort.moving.outcome import combined
    from mailsort.moving.plan import load_plan

    mailbox = open_mailbox(maildir)
    if plan:
        ask = interactive() and not yes
        moving.carry_out(mailbox, load_plan(plan, mailbox.tree), ask=ask, as_json=as_json, replace=False)
        return
    outcomes = moving.see_through(mailbox, lambda progress: finish_pending(mailbox, progress))
    if as_json:
        print_json(combined(outcomes))
    elif not outcomes:
        say("No plan is pending.")
    else:
        for outcome in outcomes:
            moving.report(outcome)
    moving.exit_if_waiting(outcomes)
