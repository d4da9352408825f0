"""A proposal at the terminal: showing it, and asking what to do with it."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence

import click
from rich.cells import cell_len, set_cell_size

from mailsort.cli.moving import show_preview
from mailsort.cli.terminal import print_json, remark, say
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.moving.plan import Plan
from mailsort.moving.preview import preview
from mailsort.proposing.propose import NothingToProposeError
from mailsort.proposing.summary import Branch, FolderSummary, Summary
from mailsort.text import counted, plain

_NAMED = 20
_DRAWERS = 3
_ANSWERS = {"a": "accept", "r": "review", "q": "quit"}


def show(summary: Summary, *, details: bool) -> None:
    for folder in summary.folders if details else ():
        _show_folder(folder)
    _show_tree(summary)
    new = sum(not folder.exists for folder in summary.folders)
    counts = {"new folder": new, "existing folder": len(summary.folders) - new}
    places = [counted(count, noun) for noun, count in counts.items() if count]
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
    for drawer in summary.unthemed[:_DRAWERS]:
        command = f"mailsort reorganize --dissolve {shlex.quote(drawer)}"
        say(f"{drawer} has no theme, so it gets no mail. To sort it into the rest: {command}")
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


def _show_tree(summary: Summary) -> None:
    """A line for each folder: its name, the mail it gets with its subfolders, and its top terms."""
    described, lines = {folder.name: folder for folder in summary.folders}, []
    for prefix, branch in _walk(summary.tree):
        folder, notes = described.get(branch.name), []
        if branch.exists:
            sure = f", {min(folder.confidence, 0.99):.0%} sure" if folder and folder.confidence else ""
            notes.append(f"(exists{sure})")
        if folder and branch.children:
            notes.append(f"({folder.messages:,} directly)")
        notes += [term.word for term in folder.terms[:8]] if folder else []
        lines.append((prefix + (branch.level if prefix else branch.name), branch.messages, " ".join(notes)))
    if summary.bin.messages:
        name = summary.bin.name or f"Left in {summary.source}"
        lines.append((name, summary.bin.messages, "(fits no folder, or the clusterings disagree)"))
    width = max((cell_len(plain(name)) for name, _, _ in lines), default=0)
    digits = max((len(f"{count:,}") for _, count, _ in lines), default=0)
    for name, count, note in lines:
        title = click.style(set_cell_size(plain(name), width), bold=name[0] not in "├└│ ")
        note = click.style(_fitted(note, width + digits + 5), dim=True)
        click.echo(f"{title}  {count:>{digits},}  {note}".rstrip(), color=_styled())
    if lines:
        say()


def _walk(branches: Sequence[Branch], indent: str | None = None) -> Iterator[tuple[str, Branch]]:
    """Each branch in order, with the lines that tie it to its parent."""
    for branch in branches:
        tie, below = ("└─ ", "   ") if branch is branches[-1] else ("├─ ", "│  ")
        yield "" if indent is None else indent + tie, branch
        yield from _walk(branch.children, "" if indent is None else indent + below)


def _show_folder(folder: FolderSummary) -> None:
    facts = [counted(folder.messages, "message"), folder.unread and f"{folder.unread:,} unread"]
    heading(
        folder.name, ", ".join(str(fact) for fact in (*facts, folder.exists and "existing folder") if fact)
    )
    _line("terms", " ".join(term.word for term in folder.terms[:8]))
    _line("from", ", ".join(f"{each.sender} ({each.messages:,})" for each in folder.senders[:3]))
    for number, subject in enumerate(folder.subjects):
        _line("" if number else "such as", subject)
    _line("or name", ", ".join(name for name in folder.names if not folder.name.endswith(name)))
    say()


def heading(name: str, facts: str) -> None:
    click.echo(f"{click.style(plain(name), bold=True)}  {facts}".rstrip(), color=_styled())


def _line(label: str, text: str) -> None:
    if text:
        click.echo(f"  {click.style(f'{label:<8}', dim=True)} {_fitted(text, 12)}", color=_styled())


def _fitted(text: str, used: int) -> str:
    """Cut to what is left of the line."""
    room, text = (
        max(20, shutil.get_terminal_size().columns - used) if sys.stdout.isatty() else 200,
        plain(text),
    )
    return text if cell_len(text) <= room else f"{set_cell_size(text, room - 1)}…"


def _styled() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def show_unreadable(unreadable: Sequence[Skipped]) -> None:
    if unreadable:
        say(f"{counted(len(unreadable), 'file')} cannot be read, and will stay in place:")
    for file in unreadable[:_NAMED]:
        say(f"  {file.path}: {file.reason}")
    if len(unreadable) > _NAMED:
        say("  --json lists them all.")
