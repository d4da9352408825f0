"""`mailsort status`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import print_json, say
from mailsort.reports.wording import describe_run, moment
from mailsort.text import counted

if TYPE_CHECKING:
    from mailsort.filing.watcher_lock import WatcherState
    from mailsort.reports.status import AccountStatus, FolderPrecision

_NAMED = 12


@click.command()
@maildir_option
@json_option
def status(maildir: Path | None, as_json: bool) -> None:
    """Show how mailsort sees the Maildir, and what needs fixing."""
    from mailsort.cli.advice import show_advice, show_obstacles
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.reports import status as inspecting

    found = inspecting.status(open_mailbox(maildir), thorough=True)
    if as_json:
        print_json(found)
        return
    _row("Maildir", f"{found.maildir} ({counted(found.folders, 'folder')})")
    for account in found.accounts:
        if len(found.accounts) > 1:
            _row("Account", account.inbox.rpartition("/")[0] or account.inbox)
        _row("Layout", (account.layout or "unknown") + (", served by Dovecot" if account.dovecot else ""))
        _row("Syncer", _syncer(account))
    _row(
        "Destinations", _listed(found.destinations) or "none (see `mailsort learn` and `mailsort reorganize`)"
    )
    if found.special:
        _row("No mail for", _listed([f"{name} ({purpose})" for name, purpose in found.special.items()]))
    _row("Watcher", _watcher(found.watcher))
    for pending in [describe_run(plan.run) for plan in found.pending] or ["nothing"]:
        _row("Pending", pending)
    _row("Config", f"{found.config_file}{'' if found.config_file.exists() else ' (none yet)'}")
    _row("State", str(found.state_file))
    _row("Cache", str(found.cache_file))
    _show_precision(found.precision)
    for plan in found.pending:
        say()
        show_obstacles(plan.waiting, say)
        say(f"{'Then ' if plan.waiting else ''}`mailsort apply` finishes run {plan.run.id}.")
    for suggestion in found.suggestions:
        say()
        show_advice(suggestion.text, suggestion.advice, (), say)
    for problem in found.problems:
        say()
        show_advice(problem.text, problem.advice, problem.lines, say)


def _row(label: str, value: str) -> None:
    say(f"{label:<14}{value}")


def _show_precision(precision: dict[str, "FolderPrecision"]) -> None:
    if precision:
        say()
        say(f"{'Filed':>8}  {'Corrected':>9}  {'Precision':>9}  Folder")
    for folder, each in precision.items():
        # Rounded down, so that 100% means no mistake.
        percent = 100 * (each.filed - each.corrected) // each.filed
        say(f"{each.filed:>8,}  {each.corrected:>9,}  {percent:>8}%  {folder}")


def _listed(folders: list[str]) -> str:
    more = f" and {len(folders) - _NAMED:,} more" if len(folders) > _NAMED else ""
    return ", ".join(folders[:_NAMED]) + more


def _watcher(watcher: "WatcherState | None") -> str:
    if watcher is None:
        return "not running"
    return f"running{' dry' if watcher.dry_run else ''} since {moment(watcher.since)} (process {watcher.pid})"


def _syncer(account: "AccountStatus") -> str:
    return (
        f"{account.syncer} ({account.syncer_config or 'no configuration found'})"
        if account.syncer
        else "none"
    )
