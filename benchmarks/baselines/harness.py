"""What makes a clustering library a mail sorter: the command line, reading with mail-parser, and renaming.

There is no journal and no care for syncers, so use these scripts on throwaway mail only.
"""

import argparse
import logging
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import mailparser

_TAG = re.compile(r"<[^<>]*>")


def sort_with(cluster: Callable[[list[str], int | None], Sequence[int]]) -> None:
    """`cluster` gets the texts and --folders. A negative label leaves a message where it is."""
    parser = argparse.ArgumentParser(description="Sorts a folder of $MAILDIR into numbered subfolders.")
    parser.add_argument("action", choices=["reorganize"])
    parser.add_argument("folder")
    parser.add_argument("--yes", action="store_true", required=True)
    parser.add_argument("--folders", type=int, metavar="K")
    options = parser.parse_args()
    logging.disable()

    folder = Path(os.environ["MAILDIR"], options.folder)
    files = sorted(folder.glob("cur/*"))
    labels = cluster([_text(file) for file in files], options.folders)
    for file, label in zip(files, labels, strict=True):
        if label >= 0:
            os.renames(file, folder / str(label) / "cur" / file.name)


def _text(file: Path) -> str:
    message = mailparser.parse_from_bytes(file.read_bytes())
    senders = [part for sender in message.from_ for part in sender]
    bodies = message.text_plain or [_TAG.sub(" ", html) for html in message.text_html]
    # The tokenizer of a language model refuses the lone surrogates of a badly encoded header.
    return " ".join([*senders, str(message.subject), *bodies]).encode(errors="replace").decode()
