"""`mailsort teach`."""

from pathlib import Path

import click

from mailsort.cli.options import maildir_option
from mailsort.cli.terminal import progress_bar, remark
from mailsort.text import counted


@click.command()
@click.argument("folder", default="INBOX")
@click.option("--forget", is_flag=True, help="Drop the answers for FOLDER.")
@maildir_option
@click.option("--json", "as_json", is_flag=True, help="Write questions and read answers as lines of JSON.")
def teach(folder: str, forget: bool, maildir: Path | None, as_json: bool) -> None:
    """Say where a few messages belong; their like follows.

    FOLDER defaults to INBOX. Nothing is moved. Every later proposal for FOLDER starts from the answers.
    """
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.proposing.scope import find_scope
    from mailsort.proposing.settings import Settings
    from mailsort.store import answers

    mailbox = open_mailbox(maildir)
    if forget:
        source = find_scope(mailbox, [folder], Settings()).source
        with mailbox.state() as state:
            count = answers.forget(state, source)
        remark(f"Forgot the answers about {counted(count, 'message')} in {source}.")
        return
    with progress_bar() as progress:
        from mailsort.cli import questions
        from mailsort.proposing.editing.history import EditHistory
        from mailsort.proposing.editing.teacher import Teacher
        from mailsort.proposing.propose import NothingToProposeError, propose

        try:
            history = EditHistory(propose(mailbox, [folder], Settings(), progress))
        except NothingToProposeError as error:
            remark(error.message)
            return
        progress("Choosing questions", 0, 0)
        teacher = Teacher(history)
    (questions.ask_in_json if as_json else questions.ask_in_words)(mailbox, history, teacher)
