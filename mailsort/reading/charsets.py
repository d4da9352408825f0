"""Bytes to text."""

import re
from functools import lru_cache

import webencodings

# Labels that mail uses and the web's table lacks, refuses or reads too narrowly.
_MAIL_CODECS = {
    "unicode-1-1-utf-7": "utf-7",
    "hz-gb-2312": "hz",
    "iso-2022-jp": "iso2022_jp_ext",
    "gbk": "gb18030",
    "utf-16": "utf-16",
} | {name: name for name in ("utf-7", "utf-32", "iso-2022-kr", "cp437", "cp850", "cp932", "cp949", "cp950")}
# Mail programs write "us-ascii" without looking.
_EMPTY_LABELS = ("", "us-ascii", "ascii", "ansi_x3.4-1968")
# What unlabelled mail is written in. Given every encoding, chardet takes a stray quote for Mac Roman.
_UNLABELLED = (
    *("utf-8", "cp1252", "cp1251", "koi8-r"),
    *("gb18030", "big5", "cp949", "cp932", "euc_jp", "iso2022_jp"),
)
# A few words are too little for chardet's statistics, which read "déjà vu" as Cyrillic. But only Western text
# has its accents singly or in pairs among ASCII letters, with no symbols other than these.
_ACCENT_IN_WORD = re.compile(rb"[\xc0-\xff](?:[A-Za-z]|(?<=[A-Za-z].))")
_WESTERN_SYMBOLS = "€…‘’“”„–—œŒ\xa0¡¿£«»°ºª".encode("cp1252")
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{3}|[\xc2-\xdf][\x80-\xbf]|[^\0-\x7f\xc0-\xff%s]" % _WESTERN_SYMBOLS)


def to_text(data: bytes, label: str = "") -> str:
    """Reads labels as browsers do: gb2312 means GBK, and Latin-1 means Windows-1252."""
    codec = _codec_of(label)
    if not codec and data.isascii() and b"\x1b$" not in data:
        return data.decode()
    text = data.decode(codec or _detect(data), "replace")
    # UTF-7 can spell half a surrogate pair, which cannot be stored.
    return text.encode(errors="replace").decode() if codec == "utf-7" else text


@lru_cache(maxsize=256)
def _codec_of(label: str) -> str | None:
    label = label.strip().lower()
    if label in _MAIL_CODECS or label in _EMPTY_LABELS:
        return _MAIL_CODECS.get(label)
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return _MAIL_CODECS.get(encoding.name) or str(encoding.codec_info.name)


def _detect(data: bytes) -> str:
    if not _NOT_WESTERN.search(data) and _ACCENT_IN_WORD.search(data):
        return "cp1252"
    import chardet  # Slow to load, and nearly all mail is labelled.

    return chardet.detect(data, include_encodings=_UNLABELLED)["encoding"] or "cp1252"
