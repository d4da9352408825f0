"""Why a message went where it is, or where it would go."""

import os
from pathlib import Path

import msgspec

from mailsort.classifier.decision import Decision, Standing
from mailsort.errors import MailsortError
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.deciding import decide
from mailsort.filing.tracking import update_ledger
from mailsort.filing.training import trained
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.maildir.files import MailFile
from mailsort.moving.plan import CHOICE, FILING, RENAME
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message
from mailsort.reading.parse import read_message
from mailsort.reading.source import UnreadableMessageError
from mailsort.store.decisions import decision_on
from mailsort.store.ledger import Entry
from mailsort.store.placements import Placement, moves_made


class Explanation(msgspec.Struct, frozen=True):
    path: str
    subject: str
    sender: str
    folder: str | None
    """Where it is, or None for a file outside the Maildir."""
    story: list[str]
    """What has happened to it, oldest first."""
    decision: Decision | None
    """What `sort` or the watcher decided, if it came before them."""
    forecast: Decision | None
    """What they would decide if it arrived now. None if it is in a folder, and so an example itself."""


def explain(mailbox: Mailbox, wanted: str, progress: Progress = silently) -> Explanation:
    """`wanted` is the path of a message, or a Message-ID."""
    every_roles = account_roles(mailbox)
    if not every_roles:
        raise MailsortError(f"{mailbox.root} has no inbox, so nothing is filed there.")
    with filing_lock(mailbox, progress) as state:
        for roles in every_roles:
            update_ledger(FilingAccount(mailbox, state, roles), progress)
    with mailbox.state() as state:
        accounts = [FilingAccount(mailbox, state, roles) for roles in every_roles]
        path = _locate(accounts, wanted)
        message, directory = _read(path), path.parent.parent
        homes = ((a, name) for a in accounts for name, place in a.roles.paths.items() if place == directory)
        account, folder = next(homes, (accounts[0], None))
        entry = account.ledger.entries([message.key]).get(message.key) if folder else None
        decision, forecast = decision_on(state, message.key), None
        if folder not in account.roles.ordinary:
            classifier = trained(mailbox, account.roles, progress)
            forecast = decide(account, classifier, [(_in_inbox(account, path), message)])[0].decision
        story = _story(account, list(moves_made(state, key=message.key)), entry, decision)
    return Explanation(str(path), message.subject, message.sender, folder, story, decision, forecast)


def _locate(accounts: list[FilingAccount], wanted: str) -> Path:
    for path in (os.path.expanduser(wanted), f"{accounts[0].mailbox.root}/{wanted}"):
        if os.path.isfile(path):
            return Path(os.path.realpath(path))
    # As a header has it, or notmuch.
    typed = os.fsencode(wanted.strip()).decode("latin-1")
    prefix, _, rest = typed.partition(":")
    message_id = (rest if prefix.lower() in ("message-id", "id", "mid") else typed).strip('<>" ')
    found = [
        (
            directory.folder in account.roles.special,
            account.roles.paths[directory.folder] / directory.side / name,
        )
        for account in accounts
        for directory, name in (account.listings.find(message_id) if message_id else ())
    ]
    if not found:
        advice = "A file is renamed when it is read or filed, but its Message-ID stays the same."
        raise MailsortError(f"There is no such file, and no message with that Message-ID: {wanted}", advice)
    return min(found)[1]


def _in_inbox(account: FilingAccount, path: Path) -> MailFile:
    """The file as filing would meet it. Its side leads from the inbox to wherever it really is."""
    inbox, status = account.roles.paths[account.inbox], path.stat()
    side = os.path.relpath(path.parent, inbox)
    return MailFile(str(inbox), side, path.name, status.st_size, status.st_mtime_ns, status.st_ino)


def _read(path: Path) -> Message:
    try:
        return read_message(str(path))
    except UnreadableMessageError as error:
        raise MailsortError(f"Cannot read {path} as a message: {error}.") from error


def _story(
    account: FilingAccount, moves: list[Placement], entry: Entry | None, decision: Decision | None
) -> list[str]:
    story = []
    if decision and not decision.folder:
        story.append(f"mailsort left it in {account.inbox}. {decision.reason}")
    for move in moves:
        if move.undone:
            story.append(f"An undo took it back to {move.folder} (run {move.run}).")
        elif move.kind == FILING:
            reason = decision.reason if decision else ""
            story.append(f"mailsort filed it in {move.folder} (run {move.run}). {reason}".strip())
        elif move.kind == CHOICE:
            story.append(f"You filed it in {move.folder} (run {move.run}).")
        elif move.kind == RENAME:
            story.append(f"A rename of {move.source} put it in {move.folder} (run {move.run}).")
        else:
            story.append(f"A reorganize that you accepted put it in {move.folder} (run {move.run}).")
    if entry is None:
        return story
    told = moves and (moves[-1].undone or moves[-1].kind == CHOICE) and moves[-1].folder == entry.folder
    if entry.former and not told:
        story.append(f"You moved it from {entry.former} to {entry.folder}.")
    if entry.standing == Standing.MOVED:
        story.append("mailsort will not file it again.")
    elif entry.standing == Standing.DUE and account.is_on():
        story.append("It is new, and waits for the next `mailsort sort` or the watcher.")
    elif not story and entry.folder == account.inbox:
        story.append("It did not arrive while filing was on, so only `mailsort reorganize` would move it.")
    return story or ["mailsort has not moved it."]
