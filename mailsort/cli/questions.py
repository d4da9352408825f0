"""The dialogue of `mailsort teach`, with a person or with a program. Each answer is saved at once."""

import json
import shlex
import sys
import textwrap
import time

import click
import msgspec

from mailsort.cli.proposals import heading
from mailsort.cli.terminal import remark, say
from mailsort.errors import UsageError
from mailsort.mailbox.opening import Mailbox
from mailsort.proposing.editing.answers import Question
from mailsort.proposing.editing.history import EditHistory
from mailsort.proposing.editing.insight import body_of
from mailsort.proposing.editing.places import EditError, Target
from mailsort.proposing.editing.teacher import Teacher
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import STAYS, Proposal
from mailsort.text import counted

_WIDTH = 76
_PREVIEW_CHARACTERS = 300


class _Reply(msgspec.Struct):
    folder: str | None


def ask_in_json(mailbox: Mailbox, history: EditHistory, teacher: Teacher) -> None:
    """A name that no folder can have is reported on stderr, and the question is put again."""
    while question := teacher.question():
        proposal = history.proposal
        file, message = proposal.survey.files[question.row], proposal.survey.messages[question.row]
        guesses = {name_of(proposal, label): label for label in reversed(question.guesses)}
        about = {"path": file.path, "subject": message.subject, "sender": message.sender}
        click.echo(json.dumps(about | {"guesses": list(reversed(guesses))}))
        line = next((line for line in sys.stdin.buffer if line.strip()), None)
        if line is None:
            return
        try:
            folder = msgspec.convert(json.loads(line), _Reply).folder
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            advice = 'Write one line, such as {"folder": "Travel"}. The earlier answers are saved.'
            raise UsageError(f"That is no answer: {error}.", advice) from None
        try:
            if folder is None:
                teacher.skip(question)
            else:
                teacher.answer(question, guesses.get(folder, folder))
                teacher.save(mailbox)
        except EditError as error:
            remark(error.message)


def ask_in_words(mailbox: Mailbox, history: EditHistory, teacher: Teacher) -> None:
    source = history.proposal.survey.source
    remark(f"Type a number or a folder's name. Enter skips, - leaves it in {source}, u undoes and q quits.")
    while question := teacher.question():
        _show(history.proposal, question)
        if not _take_answer(history, teacher, question):
            break
        teacher.save(mailbox)
    else:
        remark("There is nothing left to ask.")
    remark(f"Nothing was moved. To see the folders: mailsort reorganize {shlex.quote(source)}")


def _show(proposal: Proposal, question: Question) -> None:
    survey, message = proposal.survey, proposal.survey.messages[question.row]
    day = time.strftime("%Y-%m-%d", time.localtime(survey.dates[question.row]))
    say()
    heading(message.subject[:_WIDTH] or "(no subject)", "")
    say(f"{message.sender_name} <{message.sender}>, {day}".strip())
    opening = " ".join(body_of(survey.files[question.row])[: 10 * _PREVIEW_CHARACTERS].split())
    for line in textwrap.wrap(opening, _WIDTH, max_lines=_PREVIEW_CHARACTERS // _WIDTH):
        say(f"  {line}")
    say("   ".join(f"{at} {name_of(proposal, label)}" for at, label in enumerate(question.guesses, 1)))


def _take_answer(history: EditHistory, teacher: Teacher, question: Question) -> bool:
    """Asks until the answer can be used. Returns False if the user has had enough."""
    choices: dict[str, Target] = {str(at): label for at, label in enumerate(question.guesses, 1)}
    while True:
        click.echo("Folder? ", nl=False, err=True)
        line = sys.stdin.readline()
        typed = line.strip()
        try:
            if not line or typed.lower() == "q":
                return False
            if not typed:
                teacher.skip(question)
            elif typed.lower() == "u":
                say(f"{history.undo().text}.")
            elif len(typed) == 1 and typed.isdigit() and typed not in choices:
                raise EditError(f"There is no choice {typed}.")
            else:
                change = teacher.answer(question, STAYS if typed == "-" else choices.get(typed, typed))
                right, asked = teacher.recent_hits()
                followed = counted(change.followed, "other message")
                say(
                    f"{change.text}, and {followed} followed. First guess right: {right} of the last {asked}."
                )
        except EditError as error:
            remark(error.message)
        else:
            return True
