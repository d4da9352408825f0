"""Draws docs/screenshot.svg: a question beside the tree, on the sample mailbox.

python docs/screenshot.py
"""

import asyncio
import os
import re
import time
from pathlib import Path

from mailsort.mailbox.demo import throwaway_mailbox
from mailsort.tui.app import MailsortApp
from mailsort.tui.review.screen import ReviewScreen

SIZE = 132, 34


async def draw(app: MailsortApp) -> str:
    async with app.run_test(size=SIZE) as pilot, asyncio.timeout(120):
        while not isinstance(app.screen, ReviewScreen):
            await pilot.pause(0.1)
        await pilot.press("i", "1")
        await pilot.pause(2)
        return app.export_screenshot(title="mailsort demo", simplify=True)


def self_contained(svg: str) -> str:
    """With no font to download, and with the spaces that some viewers would drop."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Fira Code, Menlo, DejaVu Sans Mono, Consolas,")
    return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ["TZ"] = "UTC"
    time.tzset()
    with throwaway_mailbox() as mailbox:
        picture = asyncio.run(draw(MailsortApp(mailbox, "INBOX", demo=True)))
    Path(__file__).with_suffix(".svg").write_text(self_contained(picture), encoding="utf-8")
