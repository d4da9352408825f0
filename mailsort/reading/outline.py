"""The MIME structure of a message, as mail-parser reads it.

mail-parser works line by line, so it is given an outline: the delimiters and Content headers without the
payloads. Attachments then cost nothing, and messages of the same shape share one parse.
"""

from functools import lru_cache
from typing import NamedTuple

from mailsort.reading.charsets import to_text
from mailsort.reading.source import Source, split_source
from mailsort.reading.transfer import decode_words, media_type_of

MAX_PARTS = 200
"""Counted in delimiter lines."""
MAX_MULTIPARTS = 40
"""This bounds nesting too."""
MAX_PART_HEADER_BYTES = 2000


class Node(NamedTuple):
    """A part's place in the structure."""

    number: int
    """Its index among the parts."""
    media_type: str
    disposition: str | None
    filename: str
    children: list["Node"]


def structure_of(source: Source) -> tuple[Node, list[Source]]:
    """The tree of a message, and the parts that its nodes refer to."""
    delimiters: dict[bytes, bytes] = {}
    parts = [source]
    outline = [_outline_of(source, 0, delimiters)]
    # Every stretch between two lines of dashes is a piece of the latest part, or starts the next.
    payloads: list[list[bytes]] = [[]]
    for stretch in (b"\n" + source.body).split(b"\n--")[1:]:
        line, _, rest = stretch.partition(b"\n")
        delimiter = delimiters.get(line.rstrip())
        if delimiter is None:
            payloads[-1].append(stretch)
            continue
        if len(parts) > MAX_PARTS:
            break
        closes = delimiter.endswith(b"--\n")
        part = Source({}, b"") if closes else split_source(rest)
        outline.append(delimiter if closes else delimiter + _outline_of(part, len(parts), delimiters))
        parts.append(part)
        payloads.append([part.body])
    for number in range(1, len(parts)):
        parts[number] = Source(parts[number].headers, b"\n--".join(payloads[number]))
    return _tree_of(b"".join(outline)), parts


def _outline_of(part: Source, number: int, delimiters: dict[bytes, bytes]) -> bytes:
    """A part's headers, with its number as Content-ID. Adds the boundary it declares to `delimiters`."""
    lines = [b"Content-ID: %d" % number]
    content_type = part.headers.get(b"content-type", b"")
    media_type, parameters = media_type_of(content_type)
    if media_type.startswith(b"multipart/"):
        boundary = parameters.get(b"boundary", b"").rstrip()
        content_type = media_type
        if boundary and len(delimiters) < 2 * MAX_MULTIPARTS:
            delimiters[boundary] = b"--%d\n" % number
            delimiters[boundary + b"--"] = b"--%d--\n" % number
            content_type = b"%s; boundary=%d" % (media_type[: MAX_PART_HEADER_BYTES // 2], number)
    elif b"name" not in content_type.lower() and content_type:
        content_type = media_type
    for name, value in (b"Type", content_type), (b"Disposition", part.headers.get(b"content-disposition")):
        if value:
            lines.append(b"Content-%s: %s" % (name, b" ".join(value[:MAX_PART_HEADER_BYTES].split())))
    return b"\n".join(lines) + b"\n\n\n"


@lru_cache(maxsize=128)
def _tree_of(outline: bytes) -> Node:
    # Slow to load, and plain mail does without.
    import logging

    from mailparser import parse_from_string

    logging.getLogger("mailparser").setLevel(logging.CRITICAL)
    nodes: dict[int, Node] = {}
    for entry in parse_from_string("\n".join(map(to_text, outline.split(b"\n")))).mime_tree:
        if entry["content_id"] and (entry["index"] == 0 or entry["parent"] in nodes):
            filename = decode_words(entry["filename"] or "")
            node = Node(
                int(entry["content_id"]), entry["content_type"], entry["content_disposition"], filename, []
            )
            nodes[entry["index"]] = node
            if entry["index"]:
                nodes[entry["parent"]].children.append(node)
    return nodes[0]
