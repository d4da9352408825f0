"""The flags and the folder that another program has written into a message's headers."""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from mailsort.maildir.layouts import Levels
from mailsort.maildir.names import INBOX
from mailsort.maildir.purposes import Purpose, may_name_view, purposes_by_name
from mailsort.reading.transfer import header_text

ARCHIVE = ("Archive",)

# Thunderbird's nsMsgMessageFlags. X-Mozilla-Status has the lower half, and X-Mozilla-Status2 the upper.
_MOZILLA_FLAGS = {0x1: "S", 0x2: "R", 0x4: "F", 0x1000: "P"}
_MOZILLA_DELETED = 0x8 | 0x200000
_STATUS_FLAGS = {"R": "S", "A": "R", "F": "F", "T": "D"}

# Takeout writes Gmail's own labels in the account's language.
_INBOX_NAME = re.compile(
    r"inbox|posteingang|boîte de réception|recibidos|bandeja de entrada|safata d'entrada|caixa de entrada"
    r"|posta in arrivo|postvak in|inkorg(?:en)?|innboks|indbakke|postilaatikko|odebrane|doručená pošta"
    r"|gelen kutusu|входящие|вхідні|收件[箱匣]|受信トレイ|받은편지함"
)
_UNREAD = re.compile(
    r"unread|ungelesen|non lus?|no leídos?|no llegits?|não lid[ao]s?|da leggere|non lett[io]|ongelezen"
    r"|olästa?|uleste?|ulæste?|lukemattomat|nieprzeczytane|nepřečtené|okunmamış"
    r"|непрочитанн\w+|непрочитані|未[读讀読]|읽지 ?않음"
)
_NO_FOLDER = re.compile(
    r"opened|geöffnet|ouverts?|abiertos?|oberts?|abert[ao]s?|apert[io]|geopend|öppna[dt]e?|åpnet|åbnet|avattu"
    r"|otwarte|otevřen[éo]|açıldı|открыт\w+|відкрит\w+|已打开|已開啟|開封済み|열림|열어봄"
    r"|messages archivés|arquivad[ao]|archivado|archiviat[ao]|gearchiveerd|imap_.*|muted|snoozed"
    r"|(?:categor(?:y|ía|ia|ie)|catégorie|kategori[ea]?|категория|категорія)[ _:].*"
    r"|(?:类别|類別|カテゴリ|카테고리).+"
)
_CHAT = ("chat", "chats")
_DISCARDED_OR_UNSENT = {Purpose.TRASH: ("Trash",), Purpose.JUNK: ("Junk",), Purpose.DRAFTS: ("Drafts",)}


class Marks(NamedTuple):
    flags: str
    """As a Maildir spells them."""
    levels: Levels | None = None
    """The folder that its labels give it, if it has labels."""
    deleted: bool = False
    """It is only waiting for its mbox to be compacted."""


def marks_of(headers: dict[bytes, bytes], unmarked: str) -> Marks:
    """`unmarked` are the flags of a message that no program has marked."""
    if b"x-gmail-labels" in headers:
        return _by_labels(headers[b"x-gmail-labels"])
    with suppress(KeyError, ValueError):
        bits = int(headers[b"x-mozilla-status"], 16) | int(headers.get(b"x-mozilla-status2", b"0"), 16)
        flags = [flag for bit, flag in _MOZILLA_FLAGS.items() if bits & bit]
        return Marks("".join(sorted(flags)), deleted=bool(bits & _MOZILLA_DELETED))
    if b"x-gm-thrid" in headers:  # Takeout has no header for no labels.
        return Marks("S", ARCHIVE)
    status = (headers.get(b"status", b"") + headers.get(b"x-status", b"")).decode("latin-1")
    if not re.fullmatch(r"[ROADFTNU\s]+", status):
        return Marks(unmarked)
    return Marks(
        "".join(sorted(flag for mark, flag in _STATUS_FLAGS.items() if mark in status)), None, "D" in status
    )


def is_inbox_name(name: str) -> bool:
    return bool(_INBOX_NAME.fullmatch(name.lower()))


@lru_cache(maxsize=4096)
def _by_labels(raw: bytes) -> Marks:
    """One folder: Trash, Junk or Drafts, else the user's first label, the inbox, Sent or Archive."""
    labels = [label.strip() for label in next(csv.reader([header_text(raw)], skipinitialspace=True))]
    flags = {"S"}
    places: list[tuple[int, Levels]] = [(4, ARCHIVE)]
    for label in filter(None, labels):
        purpose = None if "/" in label else purposes_by_name([label]).get(label)
        if _UNREAD.fullmatch(label.lower()):
            flags.discard("S")
        elif purpose == Purpose.VIEW:
            flags.add("F")
        elif purpose in _DISCARDED_OR_UNSENT:
            places.append((0, _DISCARDED_OR_UNSENT[purpose]))
        elif is_inbox_name(label):
            places.append((2, (INBOX,)))
        elif purpose == Purpose.SENT or label.lower() in _CHAT:
            places.append((3, ("Sent",) if purpose == Purpose.SENT else ("Chats",)))
        elif not (purpose == Purpose.ARCHIVE or may_name_view(label) or _NO_FOLDER.fullmatch(label.lower())):
            places.append((1, tuple(label.split("/"))))
    return Marks("".join(sorted(flags)), min(places, key=lambda place: place[0])[1])
