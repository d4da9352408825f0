"""How mailsort sees a Maildir, and what needs fixing."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from mailsort import locations
from mailsort.errors import MailsortError
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.destinations import destinations
from mailsort.filing.suggestions import Suggestion, suggestions
from mailsort.filing.tracking import update_ledger
from mailsort.filing.watcher_lock import WatcherState, watcher_state
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles, account_roles, named_levels
from mailsort.maildir.accounts import Account
from mailsort.maildir.faults import find_faults
from mailsort.maildir.files import irregular_files
from mailsort.maildir.layouts import LayoutUnknownError
from mailsort.maildir.syncers.syncer import NO_CONFIG_ADVICE, Obstacle, merged
from mailsort.moving.runs import RunSummary, summarise
from mailsort.moving.sync_setup import SyncSetup
from mailsort.server.consent import consent_obstacle
from mailsort.store import journal
from mailsort.store.locking import LockedError
from mailsort.store.outcomes import achieved_precision
from mailsort.text import counted

_EXAMPLE = "Example"


class AccountStatus(msgspec.Struct, frozen=True):
    inbox: str
    layout: str | None
    """None if it cannot be told."""
    syncer: str | None
    syncer_config: Path | None
    dovecot: bool


class PendingPlan(msgspec.Struct, frozen=True):
    run: RunSummary
    waiting: list[Obstacle]
    """Empty if `mailsort apply` would finish it now."""


class Problem(msgspec.Struct, frozen=True):
    text: str
    advice: str
    lines: tuple[str, ...] = ()


class FolderPrecision(msgspec.Struct, frozen=True):
    """How filing has fared in one folder."""

    filed: int
    corrected: int
    precision: float


class Status(msgspec.Struct):
    maildir: Path
    config_file: Path
    state_file: Path
    cache_file: Path
    folders: int
    accounts: list[AccountStatus] = []
    destinations: list[str] = []
    precision: dict[str, FolderPrecision] = {}
    special: dict[str, str] = {}
    """The folders that get no mail, and what each is for."""
    watcher: WatcherState | None = None
    suggestions: list[Suggestion] = []
    pending: list[PendingPlan] = []
    problems: list[Problem] = []


def status(mailbox: Mailbox, *, thorough: bool = False) -> Status:
    """Unless `thorough`, it lists no mail, and knows of corrections what `sort` or the watcher last saw."""
    tree = mailbox.tree
    found = Status(
        mailbox.root, locations.config_file(), mailbox.state_path, mailbox.cache_path, len(tree.paths())
    )
    for inbox in tree.inboxes() or tree.folders()[:1]:
        account, syncer = tree.account(inbox), tree.syncer(inbox)
        layout = account.layout.style if account.layout_known else None
        name, config = (syncer.name, syncer.config_path) if syncer else (None, None)
        found.accounts.append(AccountStatus(inbox, layout, name, config, account.served))
        found.problems += _problems(mailbox, account, inbox)
    found.problems += [Problem(fault.text, fault.advice) for fault in find_faults(tree.root)]
    found.watcher = watcher_state(mailbox)
    try:
        found.pending, accounts = pending_plans(mailbox), account_roles(mailbox)
        found.problems += _broken_settings(mailbox, accounts)
        for roles in accounts:
            found.special |= roles.special
            found.precision |= _precision(mailbox, roles, thorough)
            found.problems += _linked_mail(roles) if thorough else []
        found.destinations, found.suggestions = destinations(mailbox), suggestions(mailbox)
    except MailsortError as error:
        found.problems.append(Problem(error.message, error.advice))
    return found


def pending_plans(mailbox: Mailbox) -> list[PendingPlan]:
    plans = []
    with mailbox.state() as state:
        for run in journal.pending_runs(state):
            routes = dict.fromkeys((b.source, b.target) for b in journal.pending_batches(state, run.id))
            setups = {source: SyncSetup(mailbox, source) for source, _ in routes}
            obstacles = (setups[source].obstacle(state, target) for source, target in routes)
            plans.append(PendingPlan(summarise(state, run), merged(filter(None, obstacles))))
    return plans


def _precision(mailbox: Mailbox, roles: Roles, thorough: bool) -> dict[str, FolderPrecision]:
    if thorough:
        # Whoever holds the lock is bringing the ledger up to date already.
        with suppress(LockedError), filing_lock(mailbox, seconds=1) as state:
            if (account := FilingAccount(mailbox, state, roles)).ledger.position():
                update_ledger(account)
    with mailbox.state() as state:
        achieved = achieved_precision(state, roles.inbox)
    return {
        folder: FolderPrecision(each.filed, each.corrected, each.precision)
        for folder, each in achieved.items()
        if folder in roles.paths
    }


def _linked_mail(roles: Roles) -> Iterator[Problem]:
    for folder, path in roles.paths.items():
        with suppress(OSError):
            if count := sum(os.path.islink(path / file) for file in irregular_files(path)):
                text = f"{folder} has {counted(count, 'link')} among its mail, which mailsort leaves alone."
                yield Problem(text, "To have that mail sorted, put the files themselves there.")


def _broken_settings(mailbox: Mailbox, accounts: list[Roles]) -> list[Problem]:
    folders = dict.fromkeys(rule.folder for rule in mailbox.config.rules)
    known = [name for roles in accounts for name in (*roles.paths, *roles.renamed)]
    unknown = [
        Problem(f"The setting `{key}` names {name}, but there is no such folder.", "Correct the name.")
        for key, names in (("never", mailbox.config.never), ("folders", mailbox.config.folders))
        for name in names
        if not named_levels(name, known)
    ]
    return unknown + [
        Problem(
            f"A rule names {folder}, which is no folder that mail can be filed in.",
            "Its mail stays in the inbox. Make the folder in a mail client, or correct the rule.",
        )
        for folder in folders
        if not any(roles.find(folder) for roles in accounts)
    ]


def _problems(mailbox: Mailbox, account: Account, inbox: str) -> list[Problem]:
    tree, problems = mailbox.tree, []
    if not account.layout_known:
        error = LayoutUnknownError(tree.root)
        problems.append(Problem(error.message, error.advice))
    setup = SyncSetup(mailbox, inbox)
    syncer = next(iter(setup.syncers), None)
    if setup.on_server and setup.account:
        # A state that cannot be opened is reported by `status`.
        with suppress(MailsortError), mailbox.state() as state:
            if missing := consent_obstacle(state, setup.account):
                problems.append(Problem(missing.text, missing.advice, missing.lines))
    if syncer and not syncer.config_path:
        text = f"{inbox} has been synced by {syncer.name}."
        problems.append(Problem(text, NO_CONFIG_ADVICE.format(name=syncer.name)))
    elif syncer:
        example = tree.child(inbox, _EXAMPLE)
        if obstacle := setup.misconfiguration(example):
            problems.append(
                Problem(
                    f"{obstacle.reason}: a new folder such as {example}.", obstacle.advice, obstacle.lines
                )
            )
    return problems
