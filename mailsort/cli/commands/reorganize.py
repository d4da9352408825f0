"""`mailsort reorganize`."""

import shlex
from pathlib import Path
from typing import Any

import click
import msgspec

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.settings import WithResearchOptions, settings_from, settings_options
from mailsort.cli.terminal import interactive, print_json, progress_bar, remark
from mailsort.errors import UsageError
from mailsort.times import parse_age


@click.command(cls=WithResearchOptions)
@click.argument("folders_named", metavar="[FOLDER]...", nargs=-1)
@click.option("--yes", "-y", is_flag=True, help="Accept the proposal without asking.")
@click.option("--dry-run", "-n", is_flag=True, help="Only print the proposal.")
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="PLAN",
    help="Write the plan as JSON, to edit and then `mailsort apply`.",
)
@click.option("--details", is_flag=True, help="Also print each folder's senders, subjects and other names.")
@click.option(
    "--parent", metavar="FOLDER", help="Where new folders go; / is the top. Default: in the source."
)
@click.option("--flat", "one_level", is_flag=True, help="Make only one level of new folders.")
@click.option("--dissolve", is_flag=True, help="Empty the source into the rest of the tree.")
@click.option(
    "--older-than", metavar="AGE", help="Only threads older than AGE, such as 90d, 2y or 2024-06-01."
)
@click.option("--since", metavar="AGE", help="Only threads with mail since AGE.")
@click.option("--keep-misc", is_flag=True, help="Leave the miscellaneous mail where it is.")
@settings_options
@maildir_option
@json_option
def reorganize(
    folders_named: tuple[str, ...],
    yes: bool,
    dry_run: bool,
    save: Path | None,
    details: bool,
    older_than: str | None,
    since: str | None,
    maildir: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Propose a tree of folders, and move the mail if you accept.

    FOLDER defaults to INBOX. Several make one proposal.
    Without a terminal and without --yes, nothing is moved.
    """
    if yes and dry_run:
        raise UsageError("--yes and --dry-run contradict each other.", "Leave one of them out.")
    typed_ages = {"older_than": older_than, "since": since}
    ages: dict[str, Any] = {name: parse_age(age) for name, age in typed_ages.items() if age is not None}
    if len(ages) == 2 and ages["since"] >= ages["older_than"]:
        raise UsageError("No mail is both that old and that recent.", "--since must reach further back.")
    settings, named = settings_from(**options)._replace(**ages), folders_named or ("INBOX",)
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.proposing.scope import find_scope

    mailbox = open_mailbox(maildir)
    for notice in find_scope(mailbox, named, settings).notices:
        remark(notice)
    with progress_bar() as progress:
        from mailsort.cli import moving, proposals
        from mailsort.moving.plan import save_plan
        from mailsort.proposing.earlier import accept
        from mailsort.proposing.propose import NothingToProposeError, propose
        from mailsort.proposing.summary import summarise

        try:
            proposal = propose(mailbox, named, settings, progress, keep=not yes)
            summary = summarise(proposal, mailbox.tree)
        except NothingToProposeError as error:
            proposal, nothing = None, error
    if proposal is None:
        proposals.show_nothing(nothing, as_json=as_json)
        return
    if not as_json:
        proposals.show(summary, details=details)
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
