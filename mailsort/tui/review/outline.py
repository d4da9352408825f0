"""A proposal's tree as a list that folds."""

from collections.abc import Callable

from rich.cells import cell_len
from textual.content import Content

from mailsort.proposing.outline import Node, outline
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.text import counted
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, bar, guides, line, tree_name

_ROOMY = 46


def style_of(proposal: Proposal, label: int) -> str:
    if label < 0:
        return "$accent" if label == BINNED else MUTED
    return "$success" if proposal.folders[label].exists else "$primary"


class OutlineRows(Rows):
    def __init__(self, proposal: Proposal, moved: Callable[[], None] = lambda: None) -> None:
        super().__init__("folders", moved, pinned=2)
        self.proposal, self.nodes = proposal, outline(proposal)
        self._visible, self._guides = self.nodes, list[str]()
        self._folded: set[int] = set()
        self._gains: dict[int, int] = {}

    @property
    def node(self) -> Node:
        return self._visible[self.cursor]

    @property
    def summary(self) -> str:
        return counted(sum(1 for node in self.nodes if node.folder and node.total), "folder")

    @property
    def needed_width(self) -> int:
        """For every name in full, with the border and the numbers."""
        return max(2 * node.depth + cell_len(node.name) for node in self.nodes) + 18

    def totals(self) -> Content:
        *_, binned, stay = self.nodes
        filed = len(self.proposal.labels) - binned.total - stay.total
        return line(
            (f"{filed:,} filed", "$primary"),
            (f"  {binned.total:,} miscellaneous", "$accent"),
            (f"  {stay.total:,} stay", MUTED),
        )

    def identity(self, index: int) -> int:
        return self._visible[index].label

    def update(self, proposal: Proposal, select: int | None = None) -> None:
        """Keeps to the same folder, unless given the label of one to `select`."""
        before = {node.label: node.total for node in self.nodes}
        self.proposal, self.nodes = proposal, outline(proposal)
        self._gains = {node.label: node.total - before.get(node.label, 0) for node in self.nodes}
        self.reveal(self.node.label if select is None else select)

    def reveal(self, label: int) -> None:
        """Puts the cursor on a folder, which may be folded away."""
        if label >= 0 and label < len(self.proposal.folders):
            self._folded -= set(self.proposal.folders.ancestry(label)[:-1])
        self._visible, hidden_below = [], None
        for node in self.nodes:
            if hidden_below is None or node.depth <= hidden_below:
                self._visible.append(node)
                hidden_below = node.depth if node.label in self._folded else None
        self._guides, labels = (
            guides([node.depth for node in self._visible]),
            [node.label for node in self._visible],
        )
        cursor = labels.index(label) if label in labels else min(self.cursor, max(len(labels) - 3, 0))
        self.show(len(labels), self._row, cursor, heading=_heading)

    def fold_to_fit(self, room: int) -> None:
        """Folds the longest branches until the whole tree takes no more than `room` rows."""
        self.reveal(self.node.label)
        for node in sorted((node for node in self.nodes if not node.depth), key=lambda node: -node.children):
            if node.children and self.count > room:
                self._folded.add(node.label)
                self.reveal(self.node.label)

    def fold(self) -> None:
        """On a folder with nothing to fold, it goes to the parent."""
        node = self.node
        if node.children and node.label not in self._folded:
            self._folded.add(node.label)
            self.reveal(node.label)
        elif node.depth:
            self.move_to(max(at for at in range(self.cursor) if self._visible[at].depth < node.depth))

    def unfold(self) -> bool:
        """Whether there was anything to unfold."""
        folded = self.node.label in self._folded and self.node.children > 0
        self._folded.discard(self.node.label)
        self.reveal(self.node.label)
        return folded

    def action_fold_all(self) -> None:
        top = next(node for node in self._visible[self.cursor :: -1] if not node.depth)
        tops = {node.label for node in self.nodes if node.children and not node.depth}
        self._folded = set() if tops <= self._folded else tops
        self.reveal(top.label if self._folded else self.node.label)
        self._moved()

    def _row(self, index: int, width: int) -> Content:
        node, proposal = self._visible[index], self.proposal
        staying = node.label in (STAYS, *proposal.left_alone) or (node.label == BINNED and proposal.keep_misc)
        style = MUTED if staying or not node.total else style_of(proposal, node.label)
        ink = ("" if style == "$primary" else style) + (" bold" if node.children else "")
        # A new folder inside the source is shown beside the account's own, of which one may have its name.
        ambiguous = (
            not node.depth and sum(each.name == node.name for each in self.nodes if not each.depth) > 1
        )
        numbers, marks = self._numbers(node, style, width), self._marks(node, roomy=width >= _ROOMY)
        name = node.path if ambiguous else node.name
        return tree_name(self._guides[index], name, ink, marks, width - numbers.cell_length) + numbers

    def _marks(self, node: Node, *, roomy: bool) -> Content:
        folder, gain = node.folder, self._gains.get(node.label, 0)
        if folder is None:
            state = (" stays", MUTED) if node.label == BINNED and self.proposal.keep_misc else ("", "")
        elif folder.dissolved or folder.left_alone:
            state = (" dissolved" if folder.dissolved else " left alone", MUTED)
        elif folder.exists:
            state = (" exists" if roomy else "", MUTED)
        else:
            state = ("*" if folder.edited else "", "$accent")
        return line(
            state,
            (f" ▸{node.children}", MUTED) if node.children and node.label in self._folded else "",
            (f" ↑{gain:,}", "$success") if gain > 0 else (f" ↓{-gain:,}", MUTED) if gain else "",
        )

    def _numbers(self, node: Node, style: str, width: int) -> Content:
        total = f"{node.total:+7,}" if node.folder and node.folder.exists else f"{node.total:7,}"
        count = (total, "" if style == "$primary" else style)
        if width < _ROOMY:
            return line(count, (" ●" if node.unread else "  ", "$secondary"))
        drawn = bar(node.total, max(each.total for each in self.nodes), (width - 26) // 4)
        return line(
            (f" {drawn}", style), count, (f"{node.unread:7,}" if node.unread else " " * 7, "$secondary")
        )


def _heading(width: int) -> Content:
    return apart("Folder", "mail unread" if width >= _ROOMY else "mail  ", width).stylize(MUTED)
