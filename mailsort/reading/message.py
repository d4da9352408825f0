"""What mailsort keeps of a message."""

import msgspec


class Message(msgspec.Struct, frozen=True, gc=False, array_like=True):
    key: str
    """Identifies the content, whatever the file is called and whichever syncer wrote it. Copies share it."""
    subject: str = ""
    sender: str = ""
    """The address, in lower case."""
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
