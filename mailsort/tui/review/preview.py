"""A message in full, with where it goes and why."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby, islice

from textual import work
from textual.content import Content

from mailsort.proposing.editing.insight import body_of, reason_for, votes_on
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui.review.editor import name_of, style_of
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.text import MUTED, apart, line, paragraph

_MAX_LINE = 4000
_QUOTATION = re.compile(r"^>.*\n?", re.MULTILINE)


class MessagePreview(Canvas):
    BORDER_TITLE = "Message"

    # Without a description, Textual makes one from the arguments, which takes 20 ms.
    @work(exclusive=True, description="read")
    async def show(self, proposal: Proposal, row: int | None) -> None:
        """The last message stays up while the next is read, which is calmer than a blank."""
        if row is None:
            self.paint(lambda *_: [])
        else:
            body = await asyncio.to_thread(body_of, proposal.survey.files[row])
            self.paint(partial(message_lines, proposal, row, body))


def message_lines(proposal: Proposal, row: int, body: str, width: int, height: int | None) -> list[Content]:
    """Without a `height`, it is the whole message. With one, quoted lines give way to the sender's own."""
    message, label = proposal.survey.messages[row], int(proposal.labels[row])
    subject, roomy = message.subject[:_MAX_LINE] or "(no subject)", height is None or height > 9
    sender = line(f"{message.sender_name} ".lstrip(), (message.sender, MUTED))
    head = [
        *(paragraph(subject, width, "bold") if height is None else [line((subject, "bold"))]),
        apart(sender, (date_of(proposal, row, " %H:%M" if roomy else ""), MUTED), width),
        line(
            (f"→ {name_of(proposal, label)}  ", style_of(proposal, label)), (reason_for(proposal, row), MUTED)
        ),
        *_votes(proposal, row, width if height is None else 0),
        *([line()] if roomy else []),
    ]
    if height is not None:
        body = _QUOTATION.sub("", body).strip() or body
    return list(islice(chain(head, _body(body, width, spaced=roomy)), height))


def date_of(proposal: Proposal, row: int, clock: str = "") -> str:
    return time.strftime(f"%Y-%m-%d{clock}", time.localtime(int(proposal.survey.dates[row])))


def _votes(proposal: Proposal, row: int, width: int) -> list[Content]:
    """One line of dots. Given a `width`, and unless all agree, also which members chose what."""
    members = defaultdict(list)
    for member, label in votes_on(proposal, row).items():
        members[label].append(member)
    lines = [line(("Votes", MUTED))] if members else []
    for label in sorted(members, key=lambda label: (label == BINNED, -len(members[label]))):
        dot, style, name = (
            "●",
            "$success" if label == proposal.homes[row] else "$accent",
            name_of(proposal, label),
        )
        if label == BINNED:
            dot, style, name = "○", MUTED, "no folder"
        lines[0] += line((f"  {dot * len(members[label])} ", style), name)
        if sum(map(len, members.values())) == 1:
            lines[0] += line((f"  by {members[label][0]} alone", MUTED))
        if width and len(members) > 1:
            lines += paragraph(f"       {name}: {', '.join(members[label])}", width, MUTED)
    return lines


def _body(text: str, width: int, *, spaced: bool) -> Iterator[Content]:
    for written, lines in groupby(text.strip().splitlines(), lambda each: bool(each.strip())):
        for each in lines if written else [""] if spaced else []:
            yield from paragraph(each[:_MAX_LINE], width, MUTED if each.startswith(">") else "")
