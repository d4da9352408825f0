"""Drives the app as a user would: by keys and clicks, and by what the screen says."""

import asyncio
import time
from contextlib import asynccontextmanager

from mailsort.tui.app import MailsortApp

SMALL, LARGE = (80, 24), (160, 48)
DEADLINE_SECONDS = 90


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        strips = self.app.screen._compositor.render_strips()
        return "".join(f"{strip.text.rstrip()}\n" for strip in strips)

    @property
    def proposal(self):
        return self.app.flows.latest.proposal

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def until(self, condition):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self.text
            assert self.app.is_running
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def click(self, text, times=1):
        await self.sees(text)
        await self.pilot.pause()
        y, line = next((y, line) for y, line in enumerate(self.text.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text), y), times=times)

    async def accept(self, key="a"):
        """Ends on the summary."""
        await self.press(key)
        await self.sees("Staying in")
        await self.press("y")
        await self.sees("Done")


@asynccontextmanager
async def using(app, size=LARGE):
    async with app.run_test(size=size) as pilot:
        yield User(pilot)


@asynccontextmanager
async def reviewing(mailbox, proposal, size=LARGE):
    async with using(MailsortApp(mailbox, proposal=proposal), size) as user:
        await user.sees("Strictness")
        yield user
