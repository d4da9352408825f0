"""`mailsort [FOLDER]`."""

from pathlib import Path

import click

from mailsort.cli.options import maildir_option
from mailsort.cli.terminal import interactive, say
from mailsort.errors import UsageError


class _DefaultCommand(click.Command):
    """It gets whatever is no other command, and so a mistyped one with its arguments."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError:
            _refuse_mistyped_command(ctx, args[0], "command")
            raise


@click.command(cls=_DefaultCommand)
@click.argument("folder", required=False)
@maildir_option
@click.pass_context
def ui(context: click.Context, folder: str | None, maildir: Path | None) -> None:
    """Open the terminal UI. This is the default command.

    With FOLDER, it starts on the proposal for that folder.
    """
    from mailsort.mailbox.opening import Mailbox, NoMaildirError, open_mailbox
    from mailsort.maildir.tree import NoSuchFolderError

    try:
        mailbox = open_mailbox(maildir)
        folder = folder and mailbox.tree.resolve(folder)
    except (NoMaildirError, NoSuchFolderError) as error:
        _refuse_mistyped_command(context, folder, "command or folder")
        if folder or maildir or not interactive():
            raise
        from mailsort.tui.welcome import DEMO, ask_for_mail

        answer = ask_for_mail(error.message)
        if answer == DEMO:
            run_demo()
        elif isinstance(answer, list):
            for line in answer:
                say(line)
        if not isinstance(answer, Mailbox):
            return
        mailbox = answer
    _require_terminal("Without one, use `mailsort reorganize`. `mailsort --help` lists the commands.")
    from mailsort.tui.app import run_app

    run_app(mailbox, folder)


def run_demo() -> None:
    _require_terminal("`mailsort demo --dir PATH` writes the sample mailbox, for the other commands.")
    from mailsort.mailbox.demo import throwaway_mailbox
    from mailsort.tui.app import run_app

    with throwaway_mailbox() as mailbox:
        run_app(mailbox, "INBOX", demo=True)


def _require_terminal(advice: str) -> None:
    if not interactive():
        raise UsageError("The UI needs a terminal.", advice)


def _refuse_mistyped_command(context: click.Context, typed: str | None, missing: str) -> None:
    import difflib

    group = context.find_root().command
    assert isinstance(group, click.Group)
    if typed and not typed.startswith("-") and typed not in group.commands:
        for name in difflib.get_close_matches(typed.lower(), group.commands, 1, 0.7):
            raise UsageError(f"There is no {missing} {typed}.", f"Did you mean `mailsort {name}`?")
