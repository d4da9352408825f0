"""The app for one Maildir."""

import asyncio
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from mailsort.mailbox.opening import Mailbox
from mailsort.tui import keys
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
        self._mailbox, self._proposal = mailbox, proposal
        self._folder = proposal.survey.source if proposal else folder
        self.set_keymap(keys.checked(mailbox.config.keys))
        self.flows = Flows(self, mailbox, demo=demo)

    def get_default_screen(self) -> Screen[Any]:
        return HomeScreen(self._mailbox, self.flows)

    def on_ready(self) -> None:
        if self._folder:
            self.flows.review(self._folder, self._proposal)


def run_app(
    mailbox: Mailbox, folder: str | None = None, *, proposal: "Proposal | None" = None, demo: bool = False
) -> None:
    """Opens on the home screen, on the proposal for `folder`, or on a `proposal` that is made already."""
    app = MailsortApp(mailbox, folder, proposal, demo)
    try:
        # Unlike `App.run`, this waits for threads, so none is still writing when the demo is cleared away.
        asyncio.run(app.run_async())
    finally:
        if app.flows.latest:
            app.flows.latest.save()
    if app.return_code:
        raise SystemExit(app.return_code)
