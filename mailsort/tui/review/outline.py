"""A proposal's tree as a list that folds."""

from collections.abc import Callable

from rich.cells import cell_len
from textual.content import Content

from mailsort.proposing.outline import Node, outline
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.text import counted
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import FAINT, MUTED, apart, bar, guides, line, tree_name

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
        node, proposal, roomy = self._visible[index], self.proposal, width >= _ROOMY
        folder, style = node.folder, style_of(proposal, node.label)
        staying = node.label in proposal.left_alone or (node.label == BINNED and proposal.keep_misc)
        gain = self._gains.get(node.label, 0)
        marks = line(
            ("*", "$accent") if folder and folder.edited and not staying else "",
            (f" ▸{node.children}", MUTED) if node.children and node.label in self._folded else "",
            (" exists", MUTED) if folder and folder.exists and roomy else "",
            (" dissolved", MUTED) if folder and folder.dissolved else (" stays", MUTED) if staying else "",
            (f" {'↑' if gain > 0 else '↓'}{abs(gain):,}", "$success" if gain > 0 else FAINT) if gain else "",
        )
        most = max(each.total for each in self.nodes)
        numbers = line(
            (f" {bar(node.total, most, (width - 26) // 4)}", FAINT if staying else style) if roomy else "",
            (f"{node.total:+7,}", style)
            if folder and folder.exists
            else (f"{node.total:7,}", MUTED if staying else ""),
            (f"{node.unread or '':>7}", "$secondary")
            if roomy
            else (" ●" if node.unread else "  ", "$secondary"),
        )
        ink = (
            MUTED
            if staying or not node.total or node.label == STAYS
            else ""
            if style == "$primary"
            else style
        )
        name = tree_name(
            self._guides[index],
            node.name,
            f"{ink} bold" if node.children else ink,
            marks,
            width - numbers.cell_length,
        )
        return name + numbers


def _heading(width: int) -> Content:
    return apart("Folder", "mail unread" if width >= _ROOMY else "mail  ", width).stylize(MUTED)
