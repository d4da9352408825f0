"""The user's rules: the list, and the making of one from a message."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.content import Content

from mailsort import locations
from mailsort.filing.rule_editing import add_rule, remove_rule
from mailsort.filing.rulebook import RuleMatches, count_matches, recent_mail, suggest_rules
from mailsort.reading.message import Message
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.flows import Flows
from mailsort.tui.widgets.canvas import Canvas, set_titles
from mailsort.tui.widgets.dialogs import Confirmation
from mailsort.tui.widgets.job import Job
from mailsort.tui.widgets.page import Page
from mailsort.tui.widgets.picker import Choice, Picker, among
from mailsort.tui.widgets.reading import subject_of
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, fit, line, paragraph, short_path, shortened


class RuleMaker:
    """Asks for the folder, and then which of the rules that fit the message is meant."""

    def __init__(
        self,
        flows: Flows,
        page: Page[Any],
        message: Message,
        added: Callable[[RuleMatches], None] = lambda rule: None,
    ) -> None:
        self._flows, self._page, self._message, self._added = flows, page, message, added

    async def start(self, likely: Sequence[str] = ()) -> None:
        folders = among(self._flows.folder_choices(likely))
        await Picker("The rule sends such mail to", "Find a folder", folders).ask(self._count)

    async def _count(self, folder: str) -> None:
        rules = suggest_rules(self._message, folder)
        await Job("Trying rules on past mail", stages=2).start(
            partial(count_matches, self._flows.mailbox, rules), partial(self._offer, folder)
        )

    async def _offer(self, folder: str, tried: list[RuleMatches]) -> None:
        choices = [Choice(each.conditions, _reach(each, folder), each) for each in tried]
        await Picker(
            f"Which mail goes to {folder}?", "Each rule with the past mail that it matches", among(choices)
        ).ask(self._add)

    async def _add(self, chosen: RuleMatches) -> None:
        self._flows.mailbox = await asyncio.to_thread(add_rule, self._flows.mailbox, chosen.rule)
        self._added(chosen)
        self._page.say(f"New mail with {chosen.conditions} goes to {chosen.rule.folder}.")


class RulesScreen(Page[None]):
    BINDINGS = keys.RULES

    def __init__(self, flows: Flows, rules: list[RuleMatches]) -> None:
        super().__init__()
        self._flows, self._rules = flows, rules
        self._list, self._details = Rows("rules", self._explain), Canvas("matches")

    def compose(self) -> ComposeResult:
        yield from (self.heading, self._list, self._details, self.news, self.footer)

    def on_mount(self) -> None:
        self.set_focus(self._list)
        self.set_heading(("Rules", "bold"), (short_path(locations.config_file()), MUTED))
        set_titles(self._details, "Where the past mail that it matches is now")
        self.say("A rule decides for new mail, before anything that mailsort has learned.", MUTED)
        self._show()

    def action_back(self) -> None:
        self.dismiss(None)

    async def action_new_rule(self) -> None:
        await Job("Reading recent mail").start(partial(recent_mail, self._flows.mailbox), self._pick_message)

    async def action_remove(self) -> None:
        async def remove(_: bool) -> None:
            self._flows.mailbox = await asyncio.to_thread(remove_rule, self._flows.mailbox, chosen.rule)
            self._rules.remove(chosen)
            self._show()
            self.say(f"Removed the rule for {chosen.conditions}.")

        if self._rules:
            chosen = self._rules[self._list.cursor]
            await Confirmation("Remove this rule?", [f"{chosen.conditions} → {chosen.rule.folder}"]).ask(
                remove
            )

    async def _pick_message(self, mail: list[Message]) -> None:
        def make(message: Message) -> Awaitable[None]:
            return RuleMaker(self._flows, self, message, self._add).start()

        choices = [
            Choice(f"{each.sender_name or each.sender}: {subject_of(each)}", "", each) for each in mail
        ]
        await Picker("A rule for mail like which?", "Find a sender or a subject", among(choices)).ask(make)

    def _add(self, added: RuleMatches) -> None:
        self._rules = [*(each for each in self._rules if each.conditions != added.conditions), added]
        self._show(len(self._rules) - 1)

    def _show(self, cursor: int | None = None) -> None:
        empty = f"There is no rule yet. {keys.named('new_rule')} makes one from a message."
        self._list.show(len(self._rules), self._row, cursor, heading=_heading, empty=empty)
        set_titles(self._list, counted(len(self._rules), "rule"))
        self._explain()

    def _explain(self) -> None:
        text = ""
        if self._rules:
            chosen = self._rules[self._list.cursor]
            text = (
                ", ".join(f"{count:,} in {folder}" for folder, count in chosen.folders.most_common())
                or "It matches none."
            )
            if not chosen.usable:
                text = (
                    f"{chosen.rule.folder} is no folder that takes mail, so this rule files nothing. {text}"
                )
        self._details.paint(lambda width, _: paragraph(text, width))

    def _row(self, index: int, width: int) -> Content:
        each = self._rules[index]
        folder = fit(
            (shortened(each.rule.folder, width // 3), "$success" if each.usable else "$error"), width // 3
        )
        return apart(each.conditions, line(folder, f"{each.count:>10,}"), width)


def _heading(width: int) -> Content:
    return apart("Mail with", line(fit("goes to", width // 3), " past mail"), width).stylize(MUTED)


def _reach(tried: RuleMatches, folder: str) -> str:
    there = tried.folders[folder]
    return counted(tried.count, "message") + (f", {there:,} there" if there else "")
