"""The half of moving.py that times the server mover."""

import os
import sys
import time
from collections import Counter
from pathlib import Path

from loopback import OWNER, Dovecot, SyncedAccount

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.moving.apply import apply
from mailsort.moving.plan import Destination, Plan, PlannedMessage
from mailsort.reading.identity import content_key

MESSAGE = (
    b"Received: from relay.example.org by mail.example.org with ESMTPS; 9 Sep 2001 01:46:40 +0000\n" * 12
    + b"From: Ada Fenwick <ada@example.org>\nTo: me@example.org\nDate: Sun, 09 Sep 2001 01:46:40 +0000\n"
    + b"Subject: Number %d\nMessage-ID: <%d@example.org>\n\n"
    + b"A line of an ordinary letter, of about the length that such lines have.\n" * 40
)


def filled_account(dovecot: Dovecot, home: Path, messages: int) -> SyncedAccount:
    """It has been synced, so that the server's caches are as warm as a real one's."""
    account = SyncedAccount(dovecot, home)
    account.count("INBOX")
    for number in range(messages):
        (path := account.maildir / f"cur/1700000000.M{number}.host:2,S").write_bytes(
            MESSAGE % (number, number)
        )
        os.chown(path, OWNER.pw_uid, OWNER.pw_gid)
    account.sync()
    account.imap.logout()
    return account


def bare_seconds(account: SyncedAccount, folders: int) -> float:
    """Signing in, and one CREATE and one UID MOVE for each folder, or for each 1,000 of its messages."""
    started, imap = time.monotonic(), account.sign_in()
    imap.select("INBOX")
    uids = imap.uid("SEARCH", "ALL")[1][0].decode().split()
    for number in range(folders):
        imap.create(f"INBOX.Part{number}")
        own = uids[number::folders]
        for start in range(0, len(own), 1000):
            imap.uid("MOVE", ",".join(own[start : start + 1000]), f"INBOX.Part{number}")
    imap.logout()
    return time.monotonic() - started


def stage_seconds(account: SyncedAccount, folders: int) -> Counter[str]:
    """How long `apply` spends in each stage that it reports. mbsync runs in the stage "Syncing"."""
    os.environ["HOME"] = str(account.home)
    account.connect()
    mailbox, spent = open_mailbox(account.root), Counter[str]()
    files = sorted(list_mail(account.root / "INBOX"), key=lambda file: int(file.name.split("U=")[1][:-4]))
    planned = [PlannedMessage(file, content_key(file.path)) for file in files]
    plan = Plan(
        "INBOX", [Destination(f"INBOX/Part{part}", planned[part::folders]) for part in range(folders)]
    )
    current, since = "Starting", time.monotonic()

    def note(stage: str, done: int = 0, total: int = 0) -> None:
        nonlocal current, since
        spent[current] += (now := time.monotonic()) - since
        current, since = stage, now

    outcome = apply(mailbox, plan, note)
    note("")
    if outcome.total != len(files) or list_mail(account.root / "INBOX"):
        sys.exit("apply did not move every message.")
    return spent


def compare_on_server(dovecot: Dovecot, scratch: Path, messages: int, folders: int) -> None:
    bare = bare_seconds(filled_account(dovecot, scratch / "bare", messages), folders)
    spent = stage_seconds(filled_account(dovecot, scratch / "ours", messages), folders)
    whole = spent.total()
    moving = whole - spent["Syncing"]
    print(f"bare UID MOVE: {bare:.2f} s")
    print(f"apply, without its syncs: {moving:.2f} s, {moving / bare:.1f}x bare")
    print(f"apply, with mbsync before and after: {whole:.2f} s, {whole / bare:.1f}x bare")
