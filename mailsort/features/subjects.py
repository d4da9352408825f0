"""What a subject line says apart from its prefixes."""

import re

_REPLY = r"(?:re|fwd?|aw|wg|sv|vs|antw|tr|rv|odp|回复|回覆|答复|转发)\s?(?:\[\d+\])?\s?[:：]"
_TAG = r"\[[^\]]{0,60}\]"
_PREFIXES = re.compile(rf"(?:\s*(?:({_REPLY})|{_TAG}))*\s*", re.IGNORECASE)


def topic_of(subject: str) -> tuple[str, bool]:
    """The subject without list tags and `Re:`, and whether it marks a reply or a forward."""
    prefixes = _PREFIXES.match(subject)
    assert prefixes
    return subject[prefixes.end() :].rstrip(), prefixes[1] is not None
