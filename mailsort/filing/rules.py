"""The user's own rules, which go before anything that was learned, in filing and proposals alike."""

import re
from collections.abc import Sequence

from mailsort.classifier.decision import Decision
from mailsort.config import Rule
from mailsort.mailbox.roles import Roles
from mailsort.reading.message import Message

_BRACKETED = re.compile(r"<([^<>]+)>")


class Rules:
    """The narrowest rule that matches wins: sender, then list, then the longest domain."""

    def __init__(self, rules: Sequence[Rule], roles: Roles) -> None:
        self._by_condition = {_condition(rule): rule for rule in reversed(rules)}
        self._folders, self._inbox = {rule: roles.find(rule.folder) for rule in rules}, roles.inbox

    def match(self, message: Message) -> Rule | None:
        labels = message.sender.rpartition("@")[2].split(".")
        facts = [("sender", message.sender), ("list", message.list_id)]
        facts += [("domain", ".".join(labels[start:])) for start in range(len(labels))]
        return next(filter(None, (self._by_condition.get(fact) for fact in facts if fact[1])), None)

    def folder_for(self, message: Message) -> str | None:
        """The folder that a rule names, which may be the inbox."""
        return self._folders[rule] if (rule := self.match(message)) else None

    def decide(self, message: Message) -> Decision | None:
        if not (rule := self.match(message)):
            return None
        name, folder = "Your rule for the {} {}".format(*_condition(rule)), self._folders[rule]
        if folder is None:
            return Decision(
                None, f"{name} names {rule.folder}, which is no folder that mail can be filed in."
            )
        if folder == self._inbox:
            return Decision(None, f"{name} keeps it in {folder}.")
        return Decision(folder, f"{name} says so.")


def _condition(rule: Rule) -> tuple[str, str]:
    """A rule's field and value, as a `Message` spells it. People paste these from headers."""
    typed = rule.sender or rule.list or rule.domain or ""
    text = (found[1] if (found := _BRACKETED.search(typed)) else typed).strip().lower()
    if rule.sender:
        return "sender", text
    if rule.list:
        return "list", text.replace("@", ".")
    return "domain", text.rpartition("@")[2].lstrip("*.")
