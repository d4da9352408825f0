"""`mailsort reorganize`."""

import shlex
from pathlib import Path
from typing import Any

import click
import msgspec

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.settings import settings_from, settings_options
from mailsort.cli.terminal import interactive, print_json, progress_bar, remark
from mailsort.errors import UsageError


@click.command()
@click.argument("folder", default="INBOX")
@click.option("--yes", "-y", is_flag=True, help="Accept the proposal without asking.")
@click.option("--dry-run", "-n", is_flag=True, help="Only print the proposal.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PLAN",
    help="Write the plan as JSON, to edit and then `mailsort apply`.",
)
@click.option("--keep-misc", is_flag=True, help="Leave the bin's mail where it is.")
@settings_options
@maildir_option
@json_option
def reorganize(
    folder: str,
    yes: bool,
    dry_run: bool,
    save: Path | None,
    maildir: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Propose subfolders, and move the mail if you accept.

    FOLDER defaults to INBOX. Without a terminal and without --yes, nothing is moved.
    """
    if yes and dry_run:
        raise UsageError("--yes and --dry-run contradict each other.", "Leave one of them out.")
    settings = settings_from(**options)
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir)
    with progress_bar() as progress:
        from mailsort.cli import moving, proposals
        from mailsort.moving.plan import save_plan
        from mailsort.proposing.earlier import accept
        from mailsort.proposing.propose import NothingToProposeError, propose
        from mailsort.proposing.summary import summarise

        try:
            proposal = propose(mailbox, folder, settings, progress)
            summary = summarise(proposal, mailbox.tree)
        except NothingToProposeError as error:
            proposal, nothing = None, error
    if proposal is None:
        proposals.show_nothing(nothing, as_json=as_json)
        return
    if not as_json:
        proposals.show(summary)
    plan = proposal.plan(mailbox.tree)
    if save:
        save_plan(plan, mailbox.tree, save)
        remark(f"Saved. To carry it out: mailsort apply {shlex.quote(str(save))}")

    answer = "accept" if yes else "quit"
    if plan.destinations and interactive() and not (yes or dry_run or save or as_json):
        answer = proposals.ask(mailbox, plan)
    if answer == "review":
        from mailsort.tui.app import run_app

        run_app(mailbox, proposal=proposal)
    elif answer == "accept" and plan.destinations:
        extra = msgspec.to_builtins(summary)
        moving.carry_out(mailbox, accept(mailbox, proposal), ask=False, as_json=as_json, extra=extra)
    elif as_json:
        print_json(summary)
    elif plan.destinations and not save:
        remark("Nothing was moved." + ("" if dry_run or interactive() else " To accept, add --yes."))
