"""The user's own rules, which go before anything that was learned."""

import re
from collections.abc import Sequence

from mailsort.config import Rule
from mailsort.reading.message import Message

_BRACKETED = re.compile(r"<([^<>]+)>")


class Rules:
    """The narrowest rule that matches wins: sender, then list, then the longest domain."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._by_subject = {subject_of(rule): rule for rule in reversed(rules)}

    def match(self, message: Message) -> Rule | None:
        if not self._by_subject:
            return None
        labels = message.sender.rpartition("@")[2].split(".")
        subjects = [("sender", message.sender), ("list", message.list_id)]
        subjects += [("domain", ".".join(labels[start:])) for start in range(len(labels))]
        return next(
            (self._by_subject[each] for each in subjects if each[1] and each in self._by_subject), None
        )


def subject_of(rule: Rule) -> tuple[str, str]:
    """What a rule is about, as a `Message` spells it. People paste these from headers."""
    typed = rule.sender or rule.list or rule.domain or ""
    text = (found[1] if (found := _BRACKETED.search(typed)) else typed).strip().lower()
    if rule.sender:
        return "sender", text
    if rule.list:
        return "list", text.replace("@", ".")
    return "domain", text.rpartition("@")[2].lstrip("*.")
