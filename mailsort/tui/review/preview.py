"""The message under the cursor, with where it goes and why."""

import asyncio
from collections import defaultdict

from textual import work
from textual.content import Content

from mailsort.proposing.editing.insight import body_of, reason_for, votes_on
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui.review.outline import style_of
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.reading import ShownMessage
from mailsort.tui.widgets.text import MUTED, line


class MessagePreview(Canvas):
    BORDER_TITLE = "Message"

    # Without a description, Textual makes one from the arguments, which takes 20 ms.
    @work(exclusive=True, description="read")
    async def show(self, proposal: Proposal, row: int | None) -> None:
        """The last message stays up while the next is read, which is calmer than a blank."""
        self.paint((lambda *_: []) if row is None else (await explained_message(proposal, row)).excerpt)


async def explained_message(proposal: Proposal, row: int, *, name_members: bool = False) -> ShownMessage:
    file, label = proposal.survey.files[row], int(proposal.labels[row])
    verdict = line(
        (f"→ {name_of(proposal, label)}  ", style_of(proposal, label)), (reason_for(proposal, row), MUTED)
    )
    notes = [verdict, *_votes(proposal, row)[: None if name_members else 1]]
    return ShownMessage(file, proposal.survey.messages[row], await asyncio.to_thread(body_of, file), notes)


def _votes(proposal: Proposal, row: int) -> list[Content]:
    """One line of dots and then, unless all agree, which members chose what."""
    members = defaultdict(list)
    for member, label in votes_on(proposal, row).items():
        members[label].append(member)
    lines = [line(("Votes", MUTED))] if members else []
    for label in sorted(members, key=lambda label: (label == BINNED, -len(members[label]))):
        dot, style, name = "○", MUTED, "no folder"
        if label != BINNED:
            dot, style, name = (
                "●",
                "$success" if label == proposal.homes[row] else "$accent",
                proposal.folders[label].name,
            )
        lines[0] += line((f"  {dot * len(members[label])} ", style), name)
        if len(members) > 1:
            lines.append(line((f"       {name}: {', '.join(members[label])}", MUTED)))
    return lines
