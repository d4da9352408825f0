"""Folder names: which a new folder may have, and how IMAP spells them."""

import base64
import re
import unicodedata

from mailsort.maildir.purposes import is_special_name

BIN = "miscellaneous"
INBOX = "INBOX"
MAX_NAME_LENGTH = 40

# mbsync gives up on a path of 256 bytes, which must hold the Maildir, two or three levels and a file name.
_MAX_NAME_BYTES = 80
_RESERVED = {"cur", "new", "tmp", "inbox"}
# The rest of ASCII's punctuation is a separator, a wildcard or an escape to some server or syncer.
_PUNCTUATION = "&'+,()#@_-"
_NOT_FIRST = " &',)#-"
_JOINERS = "\u200c\u200d"
_UNUSABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_SHIFTED = re.compile(r"&([A-Za-z0-9+,]*)-")
_TO_SHIFT = re.compile(r"&|[^ -~]+")


def is_within(folder: str, parent: str) -> bool:
    """Whether it is `parent`, or lies in it at any depth."""
    return f"{folder}/".startswith(f"{parent}/")


def is_usable(name: str) -> bool:
    """Whether an existing folder's name is text on one line, in whichever script."""
    return not _UNUSABLE.search(name)


def legal_name(text: str) -> str:
    """The nearest name that a new folder may have, or "" if nothing is left. Accents and scripts stay."""
    text = unicodedata.normalize("NFC", text).replace("’", "'")
    kept = "".join(c if _is_letter(c) or c in _PUNCTUATION else " " if c.isspace() else "\0" for c in text)
    name = re.sub(r"[ \0]+", lambda gap: " " if " " in gap[0] else "-", kept)
    if from_imap(name) != name:
        name = " ".join(name.replace("&", " & ").split())
    name = _shortened(unicodedata.normalize("NFC", name).lstrip(_NOT_FIRST)).rstrip(" &,(-")
    if not any(map(str.isalnum, name)):
        return ""
    return unreserved(name) if _is_reserved(name) else name


def unreserved(name: str) -> str:
    """A name like a reserved one that is not."""
    return f"{name[:20].rstrip(' -')}-folder"


def ascii_name(name: str) -> str:
    """A legal name in the characters that every encoding spells alike."""
    from anyascii import anyascii

    spelled = (
        name.replace("&", "+") if name.isascii() else re.sub("[`']", "", anyascii(name.replace("&", "+")))
    )
    return legal_name(spelled)


def name_problem(name: str) -> str | None:
    """Why a new folder cannot be called `name`, as a sentence."""
    reserved = f"Mail programs reserve the name {name}." if _is_reserved(name) else None
    return spelling_problem(name) or reserved


def spelling_problem(name: str) -> str | None:
    """Like `name_problem`, but Archive, Sent and the like pass."""
    if not name:
        return "A folder needs a name."
    for character in name:
        if not (_is_letter(character) or character in f" {_PUNCTUATION}" or _is_foreign_sign(character)):
            return f"A name cannot have {character!r} in it."
    if name[0] in _NOT_FIRST or name[-1] == " ":
        return "A name cannot start or end with a space, or start with punctuation."
    if not _fits(name):
        return f"A name can have at most {MAX_NAME_LENGTH} characters, and fewer in other scripts."
    if from_imap(name) != unicodedata.normalize("NFC", name):
        return "Mail servers would take what follows the & for a code. Put a space after it."
    return f"Mail programs reserve the name {name}." if name.lower() in _RESERVED else None


def from_imap(name: str) -> str:
    """Decodes modified UTF-7 (RFC 3501, 5.1.3). Any other name stays as it is."""

    def decode(shifted: re.Match[str]) -> str:
        text = base64.b64decode(shifted[1] + "==", b"+,").decode("utf-16-be")
        if any(map(str.isascii, text)) or not is_usable(text):
            raise ValueError("ASCII and control characters are never encoded")
        return text or "&"

    try:
        return unicodedata.normalize("NFC", _SHIFTED.sub(decode, name))
    except ValueError:
        return unicodedata.normalize("NFC", name)


def to_imap(name: str) -> str:
    """Encodes a name in modified UTF-7."""

    def encode(run: re.Match[str]) -> str:
        code = base64.b64encode(run[0].encode("utf-16-be"), b"+,").decode().rstrip("=")
        return "&-" if run[0] == "&" else f"&{code}-"

    return _TO_SHIFT.sub(encode, name)


def _is_letter(character: str) -> bool:
    """Digits count, and so do the marks and joiners that many scripts need within a word."""
    return unicodedata.category(character)[0] in "LMN" or character in _JOINERS


def _is_foreign_sign(character: str) -> bool:
    """Punctuation or a symbol beyond ASCII, which a user may type and no program gives a meaning."""
    return not character.isascii() and unicodedata.category(character)[0] in "PS"


def _is_reserved(name: str) -> bool:
    return name.lower() in _RESERVED or is_special_name(name)


def _fits(name: str) -> bool:
    return len(name) <= MAX_NAME_LENGTH and max(len(name.encode()), len(to_imap(name))) <= _MAX_NAME_BYTES


def _shortened(name: str) -> str:
    """Cut to fit, between words if that keeps most of it."""
    cut = name[:MAX_NAME_LENGTH]
    while not _fits(cut):
        cut = cut[:-1]
    whole_words = name[: len(cut) + 1].rpartition(" ")[0]
    return whole_words if cut != name and 2 * len(whole_words) > len(cut) else cut
