"""The review screen: each key that edits asks what it must, and calls one function of the core."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, ClassVar

import numpy as np
from textual.binding import BindingType

from mailsort.arrays import Labels
from mailsort.mailbox.opening import LayoutUnknownError
from mailsort.proposing.editing import controls, folders, insight, messages
from mailsort.proposing.editing.folders import EditError
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal
from mailsort.text import counted
from mailsort.tui.picker import Choice, Menu, Picker, matching
from mailsort.tui.review import keys, menus
from mailsort.tui.review.accept import AcceptDialog, Accepted
from mailsort.tui.review.browsing import ReviewBrowser
from mailsort.tui.review.folder_list import name_of
from mailsort.tui.review.menus import Target
from mailsort.tui.review.news import News, regrouping_news, strictness_news
from mailsort.tui.tasks import reporting, task

_SAVE_SECONDS = 1.5


class ReviewScreen(ReviewBrowser):
    BINDINGS: ClassVar[list[BindingType]] = keys.BINDINGS
    LEGEND = keys.LEGEND

    def on_mount(self) -> None:
        self.set_focus(self.folders)
        self.show_proposal()
        if self.review.edited:
            self.say("Resumed your draft. u sets it aside and starts afresh.", "accent")
        elif self.review.can_redo:
            self.say("You also have a draft: U resumes it. An edit here takes its place.", "accent")
        elif not self.proposal.folders:
            self.say("This mail forms no clear groups. / and then m make a folder from a search.", "accent")
        else:
            self.say("This is a proposal. Nothing moves until you accept it.", "muted")

    async def action_rename(self) -> None:
        if self._is_new_folder():
            label, name = self.label, name_of(self.proposal, self.label)
            menu = partial(menus.name_menu, self.review, label, await self.description())
            await self._ask(Picker(f"Rename {name}", "Type a name, or choose one", menu), self._rename)

    async def action_suggestion(self, number: int) -> None:
        if self._is_new_folder():
            for name in (await self.description()).names[number - 1 : number]:
                await self._rename(name)

    async def action_move(self) -> None:
        proposal, row = self.proposal, self.row
        if self.on_messages and row is not None:
            scopes, likeness = self._scopes(row), insight.likeness(proposal, np.array([row]))
            tabs = [f"{name} ({len(rows):,})" for name, rows in scopes.items()]
            menu = partial(menus.move_menu, self.review, row, likeness)
            picker = Picker("Move to", "Find a folder, or name a new one", menu, tabs)
            await self._ask(picker, lambda target: self._reassign(list(scopes.values())[picker.tab], target))
        elif not self.on_messages and self._is_folder():
            likeness = insight.likeness(proposal, proposal.rows(self.label))
            menu = partial(menus.merge_menu, self.review, self.label, likeness)
            title = f"Merge {name_of(proposal, self.label)} into"
            await self._ask(Picker(title, "Find a folder. The most alike come first", menu), self._merge)

    async def action_split(self) -> None:
        if self._is_folder():
            await self._regroup(partial(folders.split, label=self.label, taken=self.review.taken))

    async def action_reject(self) -> None:
        if self.on_messages:
            await self._send_thread(STAYS)
        elif self.label == BINNED:
            fate = "moves to its own folder" if self.proposal.keep_misc else "stays where it is"
            await self._edit(folders.toggle_bin, News(f"The bin's mail {fate}"))
        elif self._is_folder():
            text = f"Rejected {name_of(self.proposal, self.label)}: its mail stays where it is"
            await self._edit(partial(folders.reject, label=self.label), News(text))

    async def action_bin(self) -> None:
        if self.on_messages:
            await self._send_thread(BINNED)
        else:
            self.say("Choose a message first: tab goes to the list.", "error")

    async def action_fewer(self) -> None:
        await self._regroup(partial(controls.fewer, taken=self.review.taken))

    async def action_more(self) -> None:
        await self._regroup(partial(controls.more, taken=self.review.taken))

    async def action_looser(self) -> None:
        await self._edit(controls.looser, strictness_news)

    async def action_stricter(self) -> None:
        await self._edit(controls.stricter, strictness_news)

    async def action_strictness(self, step: int) -> None:
        await self._edit(partial(controls.set_strictness, step=step), strictness_news)

    def action_undo(self) -> None:
        self._travel(self.review.undo, "Undone")

    def action_redo(self) -> None:
        self._travel(self.review.redo, "Redone")

    async def action_accept(self, alone: bool = False) -> None:
        review = self.review
        with reporting(self.app):
            try:
                review.require_layout()
            except LayoutUnknownError as error:
                choices = [Choice(example, "", layout) for layout, example in error.choices.items()]
                question = "Where would your other mail programs expect a new folder, Kid?"
                picker = Picker(question, "Find a program", lambda typed: Menu(matching(choices, typed)))
                await self._ask(picker, partial(self._use_layout, alone))
            else:
                await self._ask(AcceptDialog(review, {self.label} if alone else None), self._leave)

    async def _use_layout(self, alone: bool, layout: str) -> None:
        with reporting(self.app):
            self.review.use_layout(layout)
            await self.action_accept(alone)

    async def _leave(self, accepted: Accepted) -> None:
        self.dismiss(accepted)

    async def _rename(self, name: str) -> None:
        edit = partial(folders.rename, label=self.label, name=name, taken=self.review.taken)
        await self._edit(edit, News(f"Renamed {name_of(self.proposal, self.label)} to {name}", name))

    async def _merge(self, target: Target) -> None:
        name = self._name_of(target)
        news = News(f"Merged {name_of(self.proposal, self.label)} into {name}", name)
        await self._edit(self._towards(target, partial(folders.merge, label=self.label)), news)

    async def _send_thread(self, label: int) -> None:
        if self.row is not None:
            await self._reassign(self.review.index.thread(self.row), label)

    async def _reassign(self, rows: Labels, target: Target) -> None:
        moving = len(messages.movable(self.proposal, rows))
        where = f"left in {self.review.source}" if target == STAYS else f"sent to {self._name_of(target)}"
        held = f"; {len(rows) - moving:,} flagged or put here by you cannot move" * (moving < len(rows))
        news = News(f"{counted(moving, 'message')} {where}{held}")
        await self._edit(self._towards(target, partial(messages.reassign, rows=rows)), news)

    def _towards(self, target: Target, edit: Callable[..., Proposal]) -> Callable[[Proposal], Proposal]:
        """`edit` with its `into`, for which a folder may first have to be added."""
        if not isinstance(target, Folder):
            return partial(edit, into=target)
        return lambda before: edit(
            folders.add_folder(before, target, self.review.taken), into=len(before.folders)
        )

    def _name_of(self, target: Target) -> str:
        return target.name if isinstance(target, Folder) else name_of(self.proposal, target)

    def _scopes(self, row: int) -> dict[str, Labels]:
        index = self.review.index
        scopes = {} if self.found is None else {"Results": self.found}
        if len(thread := index.thread(row)) > 1:
            scopes["Thread"] = thread
        return scopes | {"Message": np.array([row]), "Sender": index.sender(row)}

    async def _regroup(self, edit: Callable[[Proposal], Proposal]) -> None:
        before = self.proposal
        await self._edit(edit, lambda after: regrouping_news(before, after))

    async def _edit(
        self, edit: Callable[[Proposal], Proposal], news: News | Callable[[Proposal], News]
    ) -> None:
        """The next key waits for this, but the screen does not."""
        try:
            edited = await asyncio.to_thread(edit, self.proposal)
        except EditError as error:
            self.say(error.message, "error")
            return
        text, select = news if isinstance(news, News) else news(edited)
        self.review.edit(edited, text)
        self._edited(f"{text}.", select)

    def _travel(self, step: Callable[[], str], verb: str) -> None:
        try:
            self._edited(f"{verb}: {step()}.")
        except EditError as error:
            self.say(error.message, "error")

    def _edited(self, news: str, select: str = "") -> None:
        names = [folder.name for folder in self.proposal.folders]
        self.show_proposal(names.index(select) if select in names else None)
        self.say(news)
        self._save()

    @task
    async def _save(self) -> None:
        await asyncio.sleep(_SAVE_SECONDS)
        await asyncio.to_thread(self.review.save)

    async def _ask(self, dialog: Any, then: Callable[[Any], Awaitable[None]]) -> None:
        async def answered(answer: Any) -> None:
            if answer is not None:
                await then(answer)

        await self.app.push_screen(dialog, answered)

    def _is_folder(self) -> bool:
        if self.label < 0:
            self.say("That is for a proposed folder. Here, tab and then m move single messages.", "error")
        return self.label >= 0

    def _is_new_folder(self) -> bool:
        if self._is_folder() and self.proposal.folders[self.label].exists:
            self.say("This folder exists already, and mailsort renames nothing on the disk.", "error")
            return False
        return self.label >= 0
