"""Text to words, in any script."""

import re
import unicodedata

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")


class _WordCharacters(dict[int, str | None]):
    """A translation table that fills itself: letters, marks and digits stay, the rest separate words."""

    def __missing__(self, code: int) -> str | None:
        category = unicodedata.category(chr(code))
        self[code] = chr(code).lower() if category[0] in "LMN" else None if category == "Cf" else " "
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def words_of(text: str, limit: int = 100) -> list[str]:
    """The first words in lower case. Scripts without spaces give overlapping pairs of characters."""
    if not text.isascii():
        text = _UNSPACED.sub(_pairs, unicodedata.normalize("NFKC", text))
    return text.translate(_WORD_CHARACTERS).split(maxsplit=limit)[:limit]


def _pairs(run: re.Match[str]) -> str:
    characters = run[0]
    return f" {' '.join(characters[start : start + 2] for start in range(max(1, len(characters) - 1)))} "
