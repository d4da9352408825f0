"""What becomes of a new message: the rules first, then what was learned, then the reasons to wait."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from mailsort.classifier.decision import Decision, Standing
from mailsort.config import Rule
from mailsort.filing.account import FilingAccount
from mailsort.filing.holds import HoldFinder, Mail, through_threads
from mailsort.filing.rules import Rules, wording
from mailsort.filing.unusual import HISTORY
from mailsort.reading.message import Message
from mailsort.store.holds import HeldMail, Hold
from mailsort.store.outcomes import latest_predictions

if TYPE_CHECKING:
    from mailsort.classifier.classifier import Classifier

_RECENT_HOLDS = 300
_NOTHING_LEARNED = Decision(None, "No rule or learned folder claims it.", 0)


class Ruling(NamedTuple):
    decision: Decision
    hold: Hold | None = None
    held: bool = False
    """It has a folder, and goes there once the hold ends."""

    @property
    def standing(self) -> Standing:
        return Standing.DUE if self.decision.folder else Standing.HELD if self.held else Standing.LEFT


def decide(account: FilingAccount, classifier: "Classifier | None", mail: Mail) -> list[Ruling]:
    """A ruling for each message of the inbox in `mail`. Nothing is recorded."""

    def history(sender: str) -> list[Message]:
        keys = classifier.keys_from(sender, HISTORY) if classifier else []
        return [message for _, _, message in account.read_placed(account.ledger.placed_by_key(keys))]

    holds, rules = HoldFinder(account, history), Rules(account.mailbox.config.rules, account.roles)
    found = _thread_holds(account, holds, mail)
    rulings = []
    for row, ((file, message), guess) in enumerate(
        zip(mail, learned(account, classifier, mail), strict=True)
    ):
        rule = rules.match(message, file.path)
        decision = _by_rule(rule, rules.folder_of(rule), account.inbox) if rule else guess
        hold = holds.binding(found.get(row), file, message, decision.folder, rule)
        if hold and decision.folder:
            reason = f"{hold.reason(message)} It goes to {decision.folder} {hold.release}."
            rulings.append(Ruling(replace(decision, folder=None, reason=reason), hold, held=True))
        else:
            rulings.append(Ruling(decision, hold))
    return rulings


def learned(account: FilingAccount, classifier: "Classifier | None", mail: Mail) -> list[Decision]:
    """What the classifier makes of each message, given that only destinations may take mail."""
    if classifier is None:
        return [_NOTHING_LEARNED] * len(mail)
    lately = latest_predictions(account.state, account.inbox)
    guesses = classifier.decide([message for _, message in mail], account.mailbox.config.precision, lately)
    destinations = account.destinations()

    def allowed(guess: Decision) -> Decision:
        if guess.folder is None or guess.folder in destinations:
            return guess
        why = "is not a destination" if guess.folder in account.roles.paths else "no longer exists"
        return replace(guess, folder=None, reason=f"It fits {guess.folder}, which {why}.")

    return list(map(allowed, guesses))


def _by_rule(rule: Rule, folder: str | None, inbox: str) -> Decision:
    name = f"Your rule for the {wording(rule)}"
    if folder is None:
        return Decision(None, f"{name} names {rule.folder}, which is no folder that mail can be filed in.")
    if folder == inbox:
        return Decision(None, f"{name} keeps it in {folder}.")
    return Decision(folder, f"{name} says so.")


def _thread_holds(account: FilingAccount, holds: HoldFinder, mail: Mail) -> dict[int, Hold]:
    """Looks in the rest of the inbox too: at what the mail refers to, and at the anchors of recent holds."""
    held = HeldMail(account.state, account.inbox)
    keys = {message.key for _, message in mail}
    references = {reference for _, message in mail for reference in message.references}
    related = held.anchors_of(keys) | held.latest_anchors(_RECENT_HOLDS)
    if references:
        related |= account.listings.keys_with_ids(account.inbox, references)
    placed = [p for p in account.ledger.placed_by_key(related - keys) if p.entry.folder == account.inbox]
    together = [*mail, *((file, message) for _, file, message in account.read_placed(placed))]
    if not (own := holds.own(together)):
        return {}
    from mailsort.features.threads import find_threads  # Loads numpy, which rules alone do without.

    return through_threads(own, find_threads([message for _, message in together]).tolist())
