"""Text to words, in any script."""

import re
import unicodedata

MAX_RUN_CHARACTERS = 1000
"""Of a run without spaces. Normalising takes time in proportion to the square of a pile of accents."""

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
UNSPACED = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
_UNSPACED_RUN = re.compile(f"{UNSPACED}+")
_ASCII_WORD_BYTES = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)


class _WordCharacters(dict[int, str | None]):
    """A translation table that fills itself: letters, marks and digits stay, the rest separate words."""

    def __missing__(self, code: int) -> str | None:
        category = unicodedata.category(chr(code))
        # Soft hyphens, joiners and variation selectors are invisible, and do not end a word.
        if category == "Cf" or code == 0x34F or 0xFE00 <= code <= 0xFE0F:
            self[code] = None
        else:
            self[code] = chr(code).lower() if category[0] in "LMN" else " "
        return self[code]


_WORD_CHARACTERS = _WordCharacters()


def words_of(text: str, limit: int = 100) -> list[str]:
    """The first words in lower case. Scripts without spaces give overlapping pairs of characters."""
    # Bytes translate many times faster than text, so ASCII is dealt with first.
    text = text.encode(errors="replace").translate(_ASCII_WORD_BYTES).decode()
    if text.isascii():
        return text.split(maxsplit=limit)[:limit]
    words: list[str] = []
    for run in text.split():
        if len(words) >= limit:
            break
        if run.isascii():
            words.append(run)
        else:
            run = unicodedata.normalize("NFKC", run[:MAX_RUN_CHARACTERS]).translate(_WORD_CHARACTERS)
            words += (run if max(run, default="") < "\u0e00" else _UNSPACED_RUN.sub(_pairs, run)).split()
    return words[:limit]


def _pairs(run: re.Match[str]) -> str:
    characters = run[0]
    return f" {' '.join(characters[start : start + 2] for start in range(max(1, len(characters) - 1)))} "
