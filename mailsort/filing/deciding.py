"""What becomes of a new message: the rules first, then what was learned, then the reasons to wait."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from mailsort.classifier.decision import Decision
from mailsort.filing.account import FilingAccount
from mailsort.filing.rules import Rules
from mailsort.maildir.files import MailFile
from mailsort.reading.message import Message
from mailsort.store.decisions import is_correspondent, latest_confidences

if TYPE_CHECKING:
    from mailsort.classifier.classifier import Classifier

_RECENT_DECISIONS = 300
_NOTHING_LEARNED = Decision(None, "No rule or learned folder claims it.", 0)


class Ruling(NamedTuple):
    decision: Decision
    held: bool = False
    """It has a folder, and goes there once its flags allow."""


def decide(
    account: FilingAccount, classifier: "Classifier | None", mail: Sequence[tuple[MailFile, Message]]
) -> list[Ruling]:
    config, messages = account.mailbox.config, [message for _, message in mail]
    learned = [_NOTHING_LEARNED] * len(mail)
    if classifier:
        learned = classifier.decide(
            messages, config.precision, latest_confidences(account.state, _RECENT_DECISIONS)
        )
    rules, destinations = Rules(config.rules, account.roles), account.destinations()
    rulings = []
    for (file, message), guess in zip(mail, learned, strict=True):
        ruled = rules.decide(message)
        folder, reason, confidence = (decision := ruled or guess).folder, decision.reason, decision.confidence
        if folder is None:
            rulings.append(Ruling(decision))
        elif not ruled and folder not in destinations:
            why = "is not a destination" if folder in account.roles.paths else "no longer exists"
            rulings.append(Ruling(Decision(None, f"It fits {folder}, which {why}.", confidence)))
        elif file.flagged:
            rulings.append(_held(f"It is flagged, or it would go to {folder}. {reason}", confidence))
        elif not ruled and _awaits_reading(account, file, message):
            wait = f"You have written to {message.sender}, so it waits until you have read it."
            rulings.append(_held(f"{wait} Then it goes to {folder}.", confidence))
        else:
            rulings.append(Ruling(decision))
    return rulings


def _awaits_reading(account: FilingAccount, file: MailFile, message: Message) -> bool:
    return file.unread and not message.automated and is_correspondent(account.state, message.sender)


def _held(reason: str, confidence: float) -> Ruling:
    return Ruling(Decision(None, reason, confidence), held=True)
