"""The user's own folders, and the keys that tidy them."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from textual.content import Content

from mailsort.filing.switching import switch_filing
from mailsort.moving.apply import apply
from mailsort.moving.plan import Plan
from mailsort.moving.preview import preview
from mailsort.moving.renaming import is_merge, plan_rename, rename_lines, rename_problem
from mailsort.progress import Progress
from mailsort.proposing.settings import Settings
from mailsort.reports.overview import FolderCount, Overview
from mailsort.reports.wording import preview_lines
from mailsort.tui import keys
from mailsort.tui.flows import Flows
from mailsort.tui.widgets.dialogs import Confirmation
from mailsort.tui.widgets.job import Job
from mailsort.tui.widgets.page import Page
from mailsort.tui.widgets.picker import Choice, Menu, Picker, among, matching
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, guides, line, tree_name

_COLUMN = 7


class OwnFolders(Rows):
    BINDINGS = keys.OWN_FOLDERS

    def __init__(self, flows: Flows, page: Page[Any], moved: Callable[[], None]) -> None:
        super().__init__("tree", moved)
        self._flows, self._page = flows, page
        self._folders: list[FolderCount] = []
        self._destinations: list[str] = []

    @property
    def folder(self) -> str:
        return self.identity(self.cursor) if self._folders else ""

    @property
    def chosen(self) -> list[str]:
        """The ticked folders, or else the one under the cursor."""
        return [each.name for each in self._folders if each.name in self.selected] or [self.folder]

    def identity(self, index: int) -> str:
        return self._folders[index].name

    def update(self, overview: Overview) -> None:
        """The cursor keeps to its folder when others come or go."""
        name = self.folder or next(iter(overview.drafts), "")
        self._folders, self._destinations = overview.folders, overview.status.destinations
        names = [each.name for each in self._folders]
        unread = any(each.unread for each in self._folders)
        row = partial(_row, overview, unread, guides([name.count("/") for name in names]))
        self.show(
            len(names), row, names.index(name) if name in names else None, heading=partial(_heading, unread)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._folders)

    async def action_propose(self, *, dissolve: bool = False) -> None:
        if self._folders:
            await self._flows.review(self.chosen, Settings(dissolve=dissolve))
            self.unselect()

    async def action_dissolve(self) -> None:
        await self.action_propose(dissolve=True)

    def action_unselect(self) -> None:
        self.unselect()

    async def action_search(self) -> None:
        async def jump(index: int) -> None:
            self.move_to(index)

        choices = [Choice(each.name, "", index) for index, each in enumerate(self._folders)]
        await Picker("Jump to", "Find a folder", among(choices)).ask(jump)

    async def action_filing(self) -> None:
        folder, on = self.folder, self.folder not in self._destinations
        await asyncio.to_thread(switch_filing, self._flows.mailbox, folder, on)
        self._destinations = (
            [*self._destinations, folder] if on else [each for each in self._destinations if each != folder]
        )
        self._page.say(f"New mail {'may now be' if on else 'is no longer'} filed in {folder}.")

    async def action_rename(self) -> None:
        old = self.folder
        parent, _, name = old.rpartition("/")

        def menu(typed: str) -> Menu[str]:
            return (
                self._typed_choice(
                    old, typed.lstrip("/") if "/" in typed or not parent else f"{parent}/{typed}"
                )
                if typed
                else Menu([])
            )

        await Picker(f"Rename {old}", f"A new name for {name}, or Parent/Name", menu).ask(
            partial(self._plan, old)
        )

    async def action_nest(self) -> None:
        old = self.folder
        parent, _, name = old.rpartition("/")
        choices = [Choice(each, "", f"{each}/{name}") for each in self._others() if each != parent]
        account = self._flows.mailbox.tree.account(old).name
        if parent != account:
            choices.insert(0, Choice("top level", "", f"{account}/{name}".lstrip("/")))

        def menu(typed: str) -> Menu[str]:
            found = matching(choices, typed)
            if not typed or any(each.name.casefold() == typed.casefold() for each in found):
                return Menu(found)
            new = self._typed_choice(old, f"{typed.strip('/')}/{name}")
            return Menu(found + new.choices, "" if found else new.problem)

        await Picker(f"Put {old} under", "Find a folder, or name a new one", menu).ask(
            partial(self._plan, old)
        )

    async def action_move(self) -> None:
        choices = [Choice(each, "", each) for each in self._others()]
        await Picker(f"Merge {self.folder} into", "Find a folder", among(choices)).ask(
            partial(self._plan, self.folder)
        )

    def _others(self) -> list[str]:
        return [each.name for each in self._folders if not f"{each.name}/".startswith(f"{self.folder}/")]

    def _typed_choice(self, old: str, new: str) -> Menu[str]:
        if problem := rename_problem(self._flows.mailbox, old, new):
            return Menu([], problem)
        exists = any(each.name.casefold() == new.casefold() != old.casefold() for each in self._folders)
        return Menu([Choice(new, "merges with this folder" if exists else "new", new)])

    async def _plan(self, old: str, new: str) -> None:
        def plan(progress: Progress) -> tuple[Plan, list[str]]:
            made = plan_rename(mailbox, old, new, progress)
            return made, [*rename_lines(mailbox, made), *preview_lines(preview(mailbox, made))]

        async def ask(planned: tuple[Plan, list[str]]) -> None:
            made, lines = planned

            async def carry_out(_: bool) -> None:
                self._flows.move(
                    lambda moves: moves.carry_out(
                        "Moving mail", lambda progress: [apply(mailbox, made, progress)]
                    )
                )

            await Confirmation(
                f"Merge {old} into {new}?" if is_merge(made) else f"Rename {old} to {new}?", lines
            ).ask(carry_out)

        mailbox = self._flows.mailbox.refreshed()
        await Job(f"Looking at {old}").start(plan, ask)


def _heading(unread: bool, width: int) -> Content:
    return apart("Folder", "mail unread" if unread else "mail", width).stylize(MUTED)


def _row(overview: Overview, unread: bool, lines: list[str], index: int, width: int) -> Content:
    folder = overview.folders[index]
    marks = line(
        (" ◆", "$success") if folder.name in overview.status.destinations else "",
        (" draft", "$accent") if folder.name in overview.drafts else "",
    )
    name = tree_name(
        lines[index],
        folder.name.rpartition("/")[2],
        "bold" if folder.unread else "",
        marks,
        width - _COLUMN * (2 if unread else 1),
    )
    total = "" if folder.only_parent else "?" if folder.total is None else f"{folder.total:,}"
    return line(name, f"{total:>7}", (f"{folder.unread:7,}" if folder.unread else "", "$primary"))
