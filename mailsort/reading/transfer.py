"""Undoes what is done to text so that it survives the journey."""

from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header

from w3lib.encoding import html_to_unicode


def to_text(data: bytes, charset: str | None = None) -> str:
    """Decodes as a browser does: gb2312 means GBK, Latin-1 means Windows-1252, and no label means detect."""
    return html_to_unicode(charset and f"charset={charset}", data)[1]


def header_text(raw: bytes) -> str:
    """A header as a person would read it: on one line, with its encoded words decoded."""
    if b"=?" not in raw:
        return " ".join(to_text(raw).split())
    chunks: list[tuple[bytes | str, str | None]] = [(raw, None)]
    with suppress(HeaderParseError):
        # Latin-1 carries raw 8-bit bytes through unchanged.
        chunks = decode_header(b" ".join(raw.split()).decode("latin-1"))
    texts = (
        to_text(data if isinstance(data, bytes) else raw, charset and charset.partition("*")[0])
        for data, charset in chunks
    )
    # Two ISO-2022 words in a row leave a replacement character between them.
    return " ".join("".join(texts).replace("\ufffd", "").split())


def unflow(text: str, *, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        if depth != open_depth or content == "-- ":
            pieces.append(f"\n{'>' * depth} " if depth else "\n")
        open_depth = depth if content.endswith(" ") and content != "-- " else None
        pieces.append(content[:-1] if delete_space and open_depth is not None else content)
    return "".join(pieces)[1:]
