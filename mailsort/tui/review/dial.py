"""The strictness control: a plot of how miscellaneous grows as more certainty is asked for."""

from textual import events
from textual.containers import Vertical
from textual.widgets import Sparkline

from mailsort.proposing.editing.strictness import STEPS, bin_sizes, strictness
from mailsort.proposing.proposal import Proposal
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas, set_titles
from mailsort.tui.widgets.text import FAINT, line


def strictness_title(proposal: Proposal) -> str:
    return f"Strictness {min(proposal.threshold, 1):.0%}"


class Dial(Vertical):
    HEIGHT = 7

    def __init__(self) -> None:
        self._plot, self._axis = Sparkline(), Canvas("axis")
        super().__init__(self._plot, self._axis, id="dial")
        self.styles.height = self.HEIGHT

    def show(self, proposal: Proposal) -> None:
        self._plot.data, share = bin_sizes(proposal), (strictness(proposal) + 0.5) / (STEPS + 1)
        self._axis.paint(
            lambda width, _: [
                line(("─" * int(share * width) + "●", "$accent"), ("─" * width, FAINT)).truncate(width)
            ]
        )
        set_titles(
            self, strictness_title(proposal), f"{keys.named('looser')} less  more {keys.named('stricter')}"
        )

    async def on_click(self, event: events.Click) -> None:
        step = (event.screen_x - self.content_region.x) * (STEPS + 1) // max(self.size.width, 1)
        await self.run_action(f"screen.strictness({step})")
