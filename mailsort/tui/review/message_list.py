"""A message as a row of the list, and in full."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, islice

from mailsort.proposing.editing.insight import reason_for, votes_on
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui.lines import Line, Span, apart, fit, fit_line, paragraph
from mailsort.tui.review.folder_list import name_of, role_of

_MAX_LINE = 4000
_QUOTATION = re.compile(r"^>.*\n?", re.MULTILINE)


def message_line(proposal: Proposal, row: int, width: int, *, with_folder: bool) -> Line:
    survey = proposal.survey
    message, file, label = survey.messages[row], survey.files[row], int(proposal.labels[row])
    mark = Span("! ", "error") if file.flagged else Span("● " if file.unread else "  ", "secondary")
    left = [mark]
    if width >= 48:
        left.append(Span(f"{fit(message.sender_name or message.sender, min(width // 4, 22))} ", "muted"))
    left.append(Span(message.subject or "(no subject)", "strong" if file.unread else ""))
    right = [Span(f" {_date(proposal, row, '%Y-%m-%d')}", "muted")] * (width >= 76)
    if with_folder:
        right.append(Span(f" {fit(name_of(proposal, label), min(width // 4, 20))}", role_of(proposal, label)))
    elif proposal.by_hand[row]:
        right.append(Span("    *", "accent"))
    else:
        sure = f"{survey.confidence[row]:.0%}" if proposal.homes[row] >= 0 else "–"
        right.append(Span(f"{sure:>5}", "accent" if label == BINNED else "muted"))
    return [*fit_line(left, width - sum(len(span.text) for span in right)), *right]


def preview_lines(
    proposal: Proposal, row: int, body: str, width: int, height: int | None = None
) -> list[Line]:
    """Without a `height`, it is the whole message. With one, quoted lines give way to the sender's own."""
    message, label = proposal.survey.messages[row], int(proposal.labels[row])
    subject = paragraph(message.subject[:_MAX_LINE] or "(no subject)", width, "strong")
    sender = [Span(f"{message.sender_name} " if message.sender_name else ""), Span(message.sender, "muted")]
    verdict = [
        Span(f"→ {name_of(proposal, label)}", role_of(proposal, label)),
        Span(f"  {reason_for(proposal, row)}", "muted"),
    ]
    roomy = height is None or height > 9
    head = [
        *(subject if height is None else [[Span(message.subject or "(no subject)", "strong")]]),
        apart(
            sender, [Span(_date(proposal, row, "%Y-%m-%d %H:%M" if roomy else "%Y-%m-%d"), "muted")], width
        ),
        verdict,
        *_votes(proposal, row, width if height is None else 0),
        *[[]] * roomy,
    ]
    if height is not None:
        body = _QUOTATION.sub("", body).strip() or body
    return list(islice(chain(head, _body(body, width, spaced=roomy)), height))


def _votes(proposal: Proposal, row: int, width: int) -> list[Line]:
    """One line of dots. Given a `width`, and unless all agree, also which members chose what."""
    members = defaultdict(list)
    for member, label in votes_on(proposal, row).items():
        members[label].append(member)
    if not members:
        return []
    lines = [[Span("Votes", "muted")]]
    for label in sorted(members, key=lambda label: (label == BINNED, -len(members[label]))):
        dot, role, name = (
            "●",
            "success" if label == proposal.homes[row] else "accent",
            name_of(proposal, label),
        )
        if label == BINNED:
            dot, role, name = "○", "muted", "no folder"
        lines[0] += [Span(f"  {dot * len(members[label])} ", role), Span(name)]
        if sum(map(len, members.values())) == 1:
            lines[0].append(Span(f"  by {members[label][0]} alone", "muted"))
        if width and len(members) > 1:
            lines += paragraph(f"       {name}: {', '.join(members[label])}", width, "muted")
    return lines


def _body(text: str, width: int, *, spaced: bool) -> Iterator[Line]:
    for written, lines in groupby(text.strip().splitlines(), lambda line: bool(line.strip())):
        for line in lines if written else [""] * spaced:
            yield from paragraph(line[:_MAX_LINE], width, "muted" if line.startswith(">") else "")


def _date(proposal: Proposal, row: int, pattern: str) -> str:
    return time.strftime(pattern, time.localtime(int(proposal.survey.dates[row])))
