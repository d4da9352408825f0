"""Undoes what is done to text so that it survives the journey."""

import binascii
import re
from functools import lru_cache
from itertools import groupby

from mailsort.reading.charsets import to_text
from mailsort.reading.source import Source

_PARAMETER = re.compile(rb'(?<![\w-])([\w-]++)\*?\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))')
_ENCODED_WORD = re.compile(r"=\?([\w.:-]++)(?:\*[\w-]*+)?\?([BbQq])\?([^?]*+)\?=")
_BETWEEN_ENCODED_WORDS = re.compile(r"\?= (?==\?)")


@lru_cache(maxsize=256)
def media_type_of(content_type: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """The type in a Content-Type header, and its parameters. Type and names are in lower case."""
    found = reversed(_PARAMETER.findall(content_type.replace(b"\n", b"")))
    parameters = {name.lower(): quoted or bare for name, quoted, bare in found}
    words = content_type.replace(b";", b" ").lower().split(maxsplit=1)
    return words[0] if words and b"/" in words[0] else b"text/plain", parameters


def payload_of(part: Source) -> bytes:
    encoding = part.headers.get(b"content-transfer-encoding", b"").lower()
    if b"base64" in encoding:
        return _from_base64(part.body)
    return binascii.a2b_qp(part.body) if b"quoted" in encoding else part.body


def body_text(part: Source, limit: int) -> str:
    """The text in the first `limit` bytes of a part's payload."""
    _, parameters = media_type_of(part.headers.get(b"content-type", b""))
    text = to_text(payload_of(part)[:limit], parameters.get(b"charset", b"").decode("latin-1"))
    text = text.removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if parameters.get(b"format", b"").lower() == b"flowed":
        return _unflow(text, delete_space=parameters.get(b"delsp", b"").lower() == b"yes")
    return text


def header_text(raw: bytes) -> str:
    """A header as a person would read it: on one line, with its encoded words decoded."""
    return decode_words(to_text(raw))


def decode_words(text: str) -> str:
    text = " ".join(text.split())
    if "=?" not in text:
        return text
    text = _BETWEEN_ENCODED_WORDS.sub("?=", text)
    chunks: list[tuple[str, bytes]] = []
    end = 0
    for word in _ENCODED_WORD.finditer(text):
        if word.start() > end:
            chunks.append(("utf-8", text[end : word.start()].encode()))
        data = word[3].encode()
        decoded = _from_base64(data) if word[2] in "Bb" else binascii.a2b_qp(data, header=True)
        # Bytes that the sender forgot to encode are text by now.
        chunks.append((word[1].lower() if data.isascii() else "utf-8", decoded))
        end = word.end()
    # Neighbours in one charset are decoded together, because senders split them in mid-character.
    runs = groupby(chunks, key=lambda chunk: chunk[0])
    start = "".join(to_text(b"".join(data for _, data in run), label) for label, run in runs)
    return " ".join((start + text[end:]).replace("\ufeff", "").split())


def _from_base64(data: bytes) -> bytes:
    """Tolerates stray characters, missing padding and a cut at any point."""
    try:
        return binascii.a2b_base64(data + b"==")
    except binascii.Error:  # One character more than a multiple of four.
        return binascii.a2b_base64(data + b"A==")[:-1]


def _unflow(text: str, *, delete_space: bool) -> str:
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
