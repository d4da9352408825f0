"""Moving mail at the terminal: the preview, the question, the wait and the summary."""

import sys
from collections.abc import Callable, Mapping, Sequence

import click
import msgspec

from mailsort.cli.advice import show_obstacles
from mailsort.cli.terminal import interactive, print_json, progress_bar, remark, say
from mailsort.mailbox.opening import LayoutUnknownError, Mailbox, remember_layout
from mailsort.moving.apply import apply, finish_run, wait_for_sync
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import UNDO, Plan
from mailsort.moving.preview import Preview, preview
from mailsort.progress import Progress
from mailsort.reports.wording import outcome_lines, preview_lines
from mailsort.server import consent
from mailsort.text import counted, plain

WAITING = 3


def carry_out(
    mailbox: Mailbox,
    plan: Plan,
    *,
    ask: bool,
    as_json: bool = False,
    extra: Mapping[str, object] = {},
    replace: bool = True,
) -> Outcome | None:
    """The whole flow. Returns None if the user declines, and exits with 3 if it cannot wait for a sync.

    `extra` is added to the JSON that is printed. `apply` explains `replace`.
    """
    try:
        for destination in plan.destinations:
            mailbox.tree.require_layout(mailbox.tree.destination(destination.folder))
    except LayoutUnknownError as error:
        if not interactive():
            raise
        mailbox = remember_layout(mailbox, _ask_layout(error))
    # Nobody would read a preview that has no question after it and no syncer to warn of.
    if ask or mailbox.tree.syncer(plan.source):
        expected = preview(mailbox, plan, read=ask)
        show_preview(expected, remark, obstacles=ask)
        if ask and expected.total and not confirm(f"Move {counted(expected.total, 'message')}?"):
            return None
    outcome = see_through(mailbox, lambda progress: [apply(mailbox, plan, progress, replace=replace)])[0]
    report(outcome, as_json=as_json, extra=extra)
    exit_if_waiting([outcome])
    return outcome


def confirm(question: str) -> bool:
    agreed = click.confirm(question, default=False, err=True)
    if not agreed:
        remark("Nothing was moved.")
    return agreed


def show_preview(expected: Preview, write: Callable[[str], None] = say, *, obstacles: bool = True) -> None:
    width = max((len(folder.name) for folder in expected.folders), default=0)
    for folder in expected.folders:
        state = "new" if folder.new else "existing"
        write(f"{folder.count:>8,}  {folder.name:<{width}}  {state:<8}  {folder.path or ''}".rstrip())
    for line in preview_lines(expected, obstacles=obstacles):
        write(line)


def see_through(mailbox: Mailbox, start: Callable[[Progress], list[Outcome]]) -> list[Outcome]:
    """Starts the work under a progress bar and, at a terminal, waits for any sync that it needs."""
    try:
        with progress_bar() as progress:
            outcomes = start(progress)
        for outcome in outcomes:
            if outcome.waiting and interactive() and _connected(mailbox, outcome) and outcome.waiting:
                _show_warnings(outcome)
                show_obstacles(outcome.waiting, remark)
                remark("The mail will move as soon as that is done. Ctrl-C stops waiting and keeps the plan.")
                with progress_bar() as progress:
                    wait_for_sync(mailbox, outcome, progress)
    except KeyboardInterrupt:
        remark(
            "No mail is lost. `mailsort apply` finishes what was begun, and `mailsort undo` takes it back."
        )
        raise
    return outcomes


def report(outcome: Outcome, *, as_json: bool = False, extra: Mapping[str, object] = {}) -> None:
    if as_json:
        print_json({**extra, **msgspec.structs.asdict(outcome)})
    else:
        _show_summary(outcome)
    _show_warnings(outcome)
    if outcome.waiting:
        show_obstacles(outcome.waiting, remark)
        remark("The plan is kept. Then `mailsort apply`, or the watcher, moves the mail.")


def exit_if_waiting(outcomes: Sequence[Outcome]) -> None:
    if any(outcome.waiting for outcome in outcomes):
        sys.exit(WAITING)


def ask_to_connect(mailbox: Mailbox, offer: consent.Offer, *, ask: bool = True) -> bool:
    """Shows the account and, if the user agrees, signs in."""
    for line in offer.lines:
        remark(line)
    if ask and not click.confirm(plain(offer.question), default=False, err=True):
        return False
    for line in consent.connect(mailbox, offer):
        remark(line)
    return True


def _connected(mailbox: Mailbox, outcome: Outcome) -> bool:
    """Offers the connections that the run waits for, and goes on with it. False if the user declines."""
    offers = consent.offers_for(mailbox, outcome.waiting)
    if not all(ask_to_connect(mailbox, offer) for offer in offers):
        return False
    if offers:
        with progress_bar() as progress:
            finish_run(mailbox, outcome, progress)
    return True


def _show_summary(outcome: Outcome) -> None:
    for line in outcome_lines(outcome):
        say(line)
    if outcome.total and outcome.kind != UNDO:
        say(f"To take it back: mailsort undo {outcome.run}")


def _show_warnings(outcome: Outcome) -> None:
    while outcome.warnings:
        remark(outcome.warnings.pop(0))


def _ask_layout(error: LayoutUnknownError) -> str:
    remark(f"{error.message} Which of these would the other programs expect?")
    for number, example in enumerate(error.choices.values(), 1):
        remark(f"  {number}. {example}")
    answer = click.prompt("Layout", type=click.IntRange(1, len(error.choices)), err=True)
    return list(error.choices)[int(answer) - 1]
