"""The proposed folders, with the bin and the mail that stays, and the keys that edit a folder."""

from collections.abc import Awaitable, Callable
from functools import partial

from textual.content import Content

from mailsort.naming.descriptions import Description
from mailsort.proposing.editing import folders, insight
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.review import menus
from mailsort.tui.review.editor import Editor, News, Target, name_of, style_of
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.picker import Picker
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, bar, line, marked

_ROOMY, _TIGHT = 46, 30
_LOOSE = 0.4
"""A folder with less cohesion is worth a look."""


class FolderPane(Rows):
    BINDINGS = keys.FOLDERS

    def __init__(
        self,
        editor: Editor,
        describe: Callable[[Proposal, int], Awaitable[Description]],
        moved: Callable[[], None],
    ) -> None:
        super().__init__("folders", moved, pinned=2)
        self._editor, self._review, self._describe = editor, editor.review, describe
        self._proposal, self.tallies = self._review.proposal, insight.tallies(self._review.proposal)

    @property
    def label(self) -> int:
        return self.tallies[self.cursor].label

    @property
    def folder(self) -> str:
        return name_of(self._proposal, self.label)

    def update(self, select: str = "") -> None:
        """Keeps to the same folder, unless given the name of one to `select`."""
        select, self._proposal = select or self.folder, self._review.proposal
        self.tallies = insight.tallies(self._proposal)
        names = [name_of(self._proposal, tally.label) for tally in self.tallies]
        cursor = names.index(select) if select in names else min(self.cursor, max(len(names) - 3, 0))
        self.show(len(names), self._row, cursor, heading=_heading)
        set_titles(self, counted(len(self._proposal.folders), "folder"), "- fewer  + more")

    async def action_rename(self) -> None:
        if self._is_folder(new=True):
            menu = partial(
                menus.name_menu, self._review, self.label, await self._describe(self._proposal, self.label)
            )
            await Picker(f"Rename {self.folder}", "Type a name, or choose one", menu).ask(self._rename)

    async def take_suggestion(self, number: int) -> None:
        if self._is_folder(new=True):
            for name in (await self._describe(self._proposal, self.label)).names[number - 1 : number]:
                await self._rename(name)

    async def action_move(self) -> None:
        if self._is_folder():
            likeness = insight.likeness(self._proposal, self._proposal.rows(self.label))
            menu = partial(menus.merge_menu, self._review, self.label, likeness)
            await Picker(f"Merge {self.folder} into", "Find a folder. The most alike come first", menu).ask(
                self._merge
            )

    async def action_split(self) -> None:
        if self._is_folder():
            await self._editor.regroup(partial(folders.split, label=self.label))

    async def action_leave(self) -> None:
        if self.label == BINNED:
            fate = "moves to its own folder" if self._proposal.keep_misc else "stays where it is"
            await self._editor.apply(folders.toggle_bin, News(f"The bin's mail {fate}"))
        elif self._is_folder():
            news = News(f"Rejected {self.folder}: its mail stays where it is")
            await self._editor.apply(partial(folders.reject, label=self.label), news)

    async def _rename(self, name: str) -> None:
        edit = partial(folders.rename, label=self.label, name=name, taken=self._review.taken)
        await self._editor.apply(edit, News(f"Renamed {self.folder} to {name}", name))

    async def _merge(self, target: Target) -> None:
        name = name_of(self._proposal, target)
        news = News(f"Merged {self.folder} into {name}", name)
        await self._editor.send(partial(folders.merge, label=self.label), target, news)

    def _is_folder(self, *, new: bool = False) -> bool:
        if self.label < 0:
            self._editor.refuse("That is for a proposed folder. Here, tab and then m move single messages.")
        elif new and self._proposal.folders[self.label].exists:
            self._editor.refuse("This folder exists already, and mailsort renames nothing on the disk.")
            return False
        return self.label >= 0

    def _row(self, index: int, width: int) -> Content:
        proposal, (label, size, unread, cohesion) = self._proposal, self.tallies[index]
        style, folder = style_of(proposal, label), proposal.folders[label] if label >= 0 else None
        exists = folder and folder.exists
        name = name_of(proposal, label).removeprefix(f"{proposal.survey.source}/")
        marks = line(
            ("*", "$accent") if folder and folder.edited else "",
            (" exists", MUTED) if exists and width >= _TIGHT else "",
            (" stays", MUTED) if label == BINNED and proposal.keep_misc else "",
        )
        numbers = line((f"{size:+7,}", style) if exists else f"{size:7,}")
        if width >= _TIGHT:
            numbers = line(
                (f" {bar(size, max(each.size for each in self.tallies), (width - 20) // 4)}", style),
                numbers,
                (f"{unread or '':>{7 if width >= _ROOMY else 4}}", "$secondary"),
                (f"{min(cohesion, 0.99):5.0%}", "$error" if cohesion < _LOOSE else MUTED)
                if cohesion
                else " " * 5,
            )
        shown = (name, MUTED if not size else "" if style == "$primary" else style)
        return marked(shown, marks, width - numbers.cell_length) + numbers


def _heading(width: int) -> Content:
    titles = "mail unread coh." if width >= _ROOMY else "mail   ● coh." if width >= _TIGHT else "mail"
    return apart("Folder", titles, width).stylize(MUTED)
