"""What mailsort keeps of a message."""

from typing import NamedTuple

import msgspec


class Message(msgspec.Struct, frozen=True, gc=False, array_like=True):
    key: str
    """Identifies the content, whatever the file is called and whichever syncer wrote it. Copies share it."""
    subject: str = ""
    sender: str = ""
    """The author's address in lower case, even if a list or an alias service has rewritten From."""
    sender_name: str = ""
    recipients: tuple[str, ...] = ()
    recipient_name: str = ""
    """The name in a To header with one recipient: usually the user's own."""
    list_id: str = ""
    list_name: str = ""
    automated: bool = False
    """Sent by a program or to a list, rather than by a person to the user."""
    message_id: str = ""
    references: tuple[str, ...] = ()
    date: int = 0
    """Seconds since 1970, or 0 if the message does not say."""
    attachments: tuple[str, ...] = ()
    words: str = ""
    """The sender's own words in order, in lower case and separated by spaces."""
    quoted_words: str = ""
    """The same for what the message quotes."""
    via: str = ""
    """The address in From, if that is not `sender`."""
    delivered_to: tuple[str, ...] = ()
    """The addresses that servers have delivered it to, with any plus part."""
    lacks_in_reply_to: bool = False
    """Services and bridges also put References on mail that answers nothing, but no In-Reply-To."""
    kind: str = "person"
    """A `kinds.Kind`."""
    urgency: str = ""
    """Why the user may be waiting for it, if they may."""


class Clues(NamedTuple):
    """What tells a message's kind and urgency, and is not kept."""

    headers: dict[bytes, bytes]
    """The first raw value of each name, which is in lower case."""
    media_types: tuple[str, ...]
    """Of every part, the root first. A calendar part's has its purpose: `text/calendar;method=request`."""
    text: str
    """The whole body as a person sees it."""
    html: str
    """The source of the first HTML part, if any."""
