"""Bytes to text."""

import webencodings
from bs4.dammit import UnicodeDammit


def to_text(data: bytes, charset: str | None = None) -> str:
    """Decodes as browsers do: gb2312 means GBK, Latin-1 means Windows-1252, and a label may be wrong."""
    if data.isascii() and b"\x1b" not in data and b"\0" not in data:
        return data.decode()
    declared = webencodings.lookup(charset) if charset and "ascii" not in charset else None
    candidates = [declared.codec_info.name] if declared else []
    return UnicodeDammit(data, [*candidates, "utf-8", "cp1252", "latin-1"]).unicode_markup or ""
