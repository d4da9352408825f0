"""The app for one Maildir."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from mailsort.mailbox.opening import Mailbox
from mailsort.proposing.settings import Settings
from mailsort.tui import keys, lifetime
from mailsort.tui.base import BaseApp
from mailsort.tui.flows import Flows
from mailsort.tui.home.screen import HomeScreen

if TYPE_CHECKING:
    from mailsort.proposing.proposal import Proposal


class MailsortApp(BaseApp):
    def __init__(
        self,
        mailbox: Mailbox,
        folder: str | None = None,
        proposal: "Proposal | None" = None,
        demo: bool = False,
    ) -> None:
        super().__init__()
        self._folder, self._proposal = folder, proposal
        self.set_keymap(keys.remap(mailbox.config.keys))
        self.flows = Flows(self, mailbox, demo=demo)

    def get_default_screen(self) -> Screen[Any]:
        return HomeScreen(self.flows)

    async def on_ready(self) -> None:
        if self._proposal:
            await self.flows.review_made(self._proposal)
        elif self._folder:
            await self.flows.review([self._folder], Settings())


def run_app(
    mailbox: Mailbox, folder: str | None = None, *, proposal: "Proposal | None" = None, demo: bool = False
) -> None:
    """Opens on the home screen, on the proposal for `folder`, or on a `proposal` that is made already."""
    app = MailsortApp(mailbox, folder, proposal, demo)
    lifetime.run(app, app.flows.save)
