"""The keys that edit folders."""

from collections.abc import Awaitable, Callable
from functools import partial

from mailsort.naming.descriptions import Description
from mailsort.proposing.editing.places import Target
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.review import menus
from mailsort.tui.review.editor import Editor
from mailsort.tui.review.outline import OutlineRows
from mailsort.tui.widgets.picker import Picker


class FolderPane(OutlineRows):
    BINDINGS = keys.FOLDERS

    def __init__(
        self,
        editor: Editor,
        describe: Callable[[Proposal, int], Awaitable[Description]],
        moved: Callable[[], None],
    ) -> None:
        super().__init__(editor.review.proposal, moved)
        self._editor, self._review, self._describe = editor, editor.review, describe

    @property
    def chosen(self) -> list[int]:
        """The ticked labels, or else the one under the cursor."""
        return [node.label for node in self.nodes if node.label in self.selected] or [self.node.label]

    async def action_rename(self) -> None:
        if self._are_new(label := self.node.label):
            menu = menus.name_menu(self._review, label, await self._describe(self.proposal, label))
            picker = Picker(
                f"Rename {self._called([label])}", "Type a name or Parent/Name, or choose one", menu
            )
            await picker.ask(partial(self._editor.apply, self._review.rename, label))

    async def take_suggestion(self, number: int) -> None:
        if self._are_new(label := self.node.label):
            for name in (await self._describe(self.proposal, label)).names[number - 1 : number]:
                await self._editor.apply(self._review.rename, label, name)

    async def action_move(self) -> None:
        async def merge(target: Target) -> None:
            gone = self.proposal.folders.children(labels[0]) if labels == [target] else labels
            await self._editor.apply(self._review.merge, gone, target)

        if self._are_folders(*(labels := self.chosen)):
            menu = menus.merge_menu(self._review, labels)
            await Picker(f"Merge {self._called(labels)} into", "Find a folder, or name a new one", menu).ask(
                merge
            )

    async def action_nest(self) -> None:
        async def nest(target: Target) -> None:
            await self._editor.apply(self._review.nest, labels, None if target == menus.TOP_LEVEL else target)

        if self._are_new(*(labels := self.chosen)):
            menu = menus.parent_menu(self._review, labels)
            await Picker(f"Put {self._called(labels)} under", "Find a folder, or name a new one", menu).ask(
                nest
            )

    async def action_split(self) -> None:
        if self._are_folders(self.node.label):
            await self._editor.apply(self._review.split, self.node.label)

    async def action_recluster(self) -> None:
        label = self.node.label
        await self._editor.apply_slowly(
            f"Clustering {self._called([label])}", partial(self._review.recluster, label)
        )

    async def action_leave(self) -> None:
        if (labels := self.chosen) == [BINNED]:
            await self._editor.apply(self._review.toggle_bin)
        elif self._are_folders(*labels):
            left = set(labels) <= set(self.proposal.left_alone)
            await self._editor.apply(self._review.restore if left else self._review.leave_alone, labels)

    async def action_dissolve(self) -> None:
        if not self._are_folders(*(labels := self.chosen)):
            return
        if all(self.proposal.folders[label].dissolved for label in labels):
            await self._editor.apply(self._review.restore, labels)
        else:
            title = f"Regrouping the mail of {self._called(labels)}"
            await self._editor.apply_slowly(title, partial(self._review.dissolve, labels))

    def _called(self, labels: list[int]) -> str:
        return name_of(self.proposal, labels[0]) if len(labels) == 1 else counted(len(labels), "folder")

    def _are_folders(self, *labels: int) -> bool:
        if min(labels) < 0:
            self._editor.page.refuse(
                f"That is for a proposed folder. {keys.named('recluster')} looks for folders in this mail."
            )
        return min(labels) >= 0

    def _are_new(self, *labels: int) -> bool:
        if self._are_folders(*labels) and any(self.proposal.folders[label].exists for label in labels):
            self._editor.page.refuse("That folder exists already. Rename or move it on the home screen.")
            return False
        return min(labels) >= 0
