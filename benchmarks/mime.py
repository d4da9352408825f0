"""Compares the subjects and bodies that mailsort reads with those that another parser expects.

    python benchmarks/mime.py CORPUS

CORPUS is a directory or tar file with the test messages of stalwartlabs/mail-parser: each `NAME.eml`
beside a `NAME.json`. Bodies are compared as words, since the two parsers lay out text differently.
Every other `.eml` in it need only be read or refused.
"""

import difflib
import json
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from mailsort.reading.html import html_to_text
from mailsort.reading.parse import read_message, read_text
from mailsort.reading.source import UnreadableMessageError
from mailsort.reading.words import words_of

ALL_WORDS = 1_000_000
SHOWN_CHARACTERS = 150


def expected_subject(message: dict[str, Any]) -> str:
    subjects = [header["value"] for header in message["parts"][0]["headers"] if header["name"] == "subject"]
    return subjects[-1]["Text"] if subjects and "Text" in subjects[-1] else ""


def expected_body(message: dict[str, Any]) -> str:
    """The text parts, then the enclosed messages under the line that mailsort puts before them."""
    bodies = [message["parts"][number]["body"] for number in message["text_body"]]
    texts = [html_to_text(body["Html"]) if "Html" in body else body.get("Text", "") for body in bodies]
    enclosed = [part["body"]["Message"] for part in message["parts"] if "Message" in part["body"]]
    return "\n".join([*texts, *(f"Forwarded message\n{expected_body(each)}" for each in enclosed)])


def difference(expected: list[str], found: list[str]) -> str:
    changes = difflib.SequenceMatcher(None, expected, found, autojunk=False).get_opcodes()
    missing = " ".join(" ".join(expected[i:j]) for kind, i, j, _, _ in changes if kind != "equal").strip()
    extra = " ".join(" ".join(found[i:j]) for kind, _, _, i, j in changes if kind != "equal").strip()
    return f"missing {missing[:SHOWN_CHARACTERS]!r}, extra {extra[:SHOWN_CHARACTERS]!r}"


def compare(corpus: Path) -> None:
    tally: Counter[str] = Counter()
    for path in sorted(corpus.rglob("*.eml")):
        name = path.relative_to(corpus)
        try:
            subject, body = read_message(str(path)).subject, read_text(str(path))
            tally["read"] += 1
        except UnreadableMessageError as error:
            print(f"{name}: refused, as {error}")
            subject = body = ""
            tally["refused"] += 1
        if not path.with_suffix(".json").exists():
            continue
        message = json.loads(path.with_suffix(".json").read_bytes())
        tally["compared"] += 1
        for what, expected, found in (
            ("subject", expected_subject(message).split(), subject.split()),
            ("body", words_of(expected_body(message), ALL_WORDS), words_of(body, ALL_WORDS)),
        ):
            tally[what] += expected == found
            if expected != found:
                print(f"{name}: {what}: {difference(expected, found)}")
    print(f"{tally['read']} read, {tally['refused']} refused.")
    print(
        f"Of {tally['compared']} with a result, {tally['subject']} subjects and {tally['body']} bodies agree."
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(sys.argv[1])
        if source.is_file():
            with tarfile.open(source) as archive:
                archive.extractall(scratch, filter="data")
        compare(source if source.is_dir() else Path(scratch))
