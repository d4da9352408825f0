"""What filing keeps of its decisions, and which mail that makes due again."""

import zlib
from collections.abc import Sequence
from sqlite3 import Connection
from typing import TYPE_CHECKING

import msgspec

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount
from mailsort.maildir.files import MailFile
from mailsort.reading.message import Message
from mailsort.store import correspondence, decisions, outcomes
from mailsort.store.holds import HeldMail, forget_departed
from mailsort.store.ledger import Placed

if TYPE_CHECKING:
    from mailsort.filing.deciding import Ruling


def due_mail(account: FilingAccount, retry: bool) -> list[Placed]:
    """New mail, that whose hold may have ended and, for a `retry`, that whose move failed."""
    held = HeldMail(account.state, account.inbox)
    again = held.lapsed(_settings_digest(account))
    if retry:
        holding = held.all()
        again |= {each.entry.key for each in account.ledger.placed([Standing.HELD])} - holding
    revisited = [each for each in account.ledger.placed_by_key(again) if each.entry.standing == Standing.HELD]
    return account.ledger.placed([Standing.DUE]) + revisited


def record_rulings(
    account: FilingAccount, mail: Sequence[tuple[MailFile, Message]], rulings: "list[Ruling]"
) -> set[str]:
    """Returns the keys of the mail that is held as before, which is no news.

    Mail that is to move stays due until the journal shows that it has, so a crash loses no decision.
    """
    state, held = account.state, HeldMail(account.state, account.inbox)
    by_key = {message.key: ruling for (_, message), ruling in zip(mail, rulings, strict=True)}
    earlier = {key: decisions.decision_on(state, key) for key, ruling in by_key.items() if ruling.held}
    same = {key for key, old in earlier.items() if old and old.reason == by_key[key].decision.reason}
    news = {key: ruling.decision for key, ruling in by_key.items() if key not in same}
    decisions.record(state, news)
    outcomes.record_predictions(state, news)
    holds = {key: ruling.hold for key, ruling in by_key.items() if ruling.hold}
    held.record(holds, {message.key for file, message in mail if file.unread}, _settings_digest(account))
    held.release(by_key.keys() - holds.keys())
    for standing in (Standing.DUE, Standing.HELD, Standing.LEFT):
        account.ledger.set_standing([key for key in by_key if by_key[key].standing == standing], standing)
    state.commit()
    return same


def prune(state: Connection) -> bool:
    """Drops what is on record about deleted mail. Says whether the ledger had forgotten any."""
    correspondence.forget_deleted(state)
    forget_departed(state)
    return decisions.forget_deleted(state) > 0


def _settings_digest(account: FilingAccount) -> str:
    config = account.mailbox.config
    return f"{zlib.crc32(msgspec.json.encode([config.hold, config.folders, config.rules])):x}"
