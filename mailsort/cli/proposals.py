"""A proposal at the terminal: showing it, and asking what to do with it."""

import os
import shutil
import sys
from collections.abc import Sequence

import click

from mailsort.cli.moving import show_preview
from mailsort.cli.terminal import print_json, remark, say
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.moving.plan import Plan
from mailsort.moving.preview import preview
from mailsort.proposing.propose import NothingToProposeError
from mailsort.proposing.summary import FolderSummary, Summary
from mailsort.text import counted, plain

_NAMED = 20
_ANSWERS = {"a": "accept", "r": "review", "q": "quit"}


def show(summary: Summary) -> None:
    for folder in summary.folders:
        _show_folder(folder)
    if summary.bin.messages:
        heading(summary.bin.name or f"Left in {summary.source}", counted(summary.bin.messages, "message"))
        say("  Mail that fits no folder, or that the clusterings disagree on.")
        say()
    new = sum(not folder.exists for folder in summary.folders)
    places = [counted(new, "new folder")] * bool(new)
    places += [counted(len(summary.folders) - new, "existing folder")] * (new < len(summary.folders))
    filed = sum(folder.messages for folder in summary.folders)
    if filed:
        say(f"{counted(filed, 'message')} would go to {' and '.join(places)}.")
    if summary.little_structure:
        extent = "Most of the mail" if filed else "The mail"
        say(
            f"{extent} in {summary.source} forms no clear groups. `--folders K --loss 0` files it regardless."
        )
    elif not filed and not summary.bin.messages:
        say(f"There is nothing new to sort in {summary.source}.")
    for reason, count in summary.staying.items():
        say(f"Staying in {summary.source}: {count:,} {reason}.")
    show_unreadable(summary.unreadable)


def show_nothing(nothing: NothingToProposeError, *, as_json: bool) -> None:
    if as_json:
        print_json({"folders": [], "note": nothing.message, "unreadable": nothing.unreadable})
    else:
        say(nothing.message)
        show_unreadable(nothing.unreadable)


def ask(mailbox: Mailbox, plan: Plan) -> str:
    remark()
    show_preview(preview(mailbox, plan), remark)
    choices = click.Choice([*_ANSWERS, *_ANSWERS.values()], case_sensitive=False)
    question = "[a]ccept, [r]eview and edit, or [q]uit?"
    return _ANSWERS[click.prompt(question, "q", type=choices, show_choices=False, err=True)[0]]


def _show_folder(folder: FolderSummary) -> None:
    facts = [counted(folder.messages, "message")]
    facts += [f"{folder.unread:,} unread"] * bool(folder.unread) + ["existing folder"] * folder.exists
    heading(folder.name, ", ".join(facts))
    _line("terms", " ".join(term.word for term in folder.terms[:8]))
    _line("from", ", ".join(f"{each.sender} ({each.messages:,})" for each in folder.senders[:3]))
    for number, subject in enumerate(folder.subjects):
        _line("" if number else "such as", subject)
    _line("or name", ", ".join(name for name in folder.names if not folder.name.endswith(name)))
    say()


def heading(name: str, facts: str) -> None:
    click.echo(f"{click.style(plain(name), bold=True)}  {facts}", color=_styled())


def _line(label: str, text: str) -> None:
    if text:
        room = max(20, shutil.get_terminal_size().columns - 12) if sys.stdout.isatty() else 200
        text = plain(text if len(text) <= room else f"{text[: room - 1]}…")
        click.echo(f"  {click.style(f'{label:<8}', dim=True)} {text}", color=_styled())


def _styled() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show_unreadable(unreadable: Sequence[Skipped]) -> None:
    if unreadable:
        say(f"{counted(len(unreadable), 'file')} cannot be read, and will stay in place:")
    for file in unreadable[:_NAMED]:
        say(f"  {file.path}: {file.reason}")
    if len(unreadable) > _NAMED:
        say("  --json lists them all.")
