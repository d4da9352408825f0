"""The sample mail, sorted by its labels."""

import json
from pathlib import Path

from mailsort.reading.parse import read_message
from tests.mail import deliver, mail_files, make_folder, make_maildir

_TESTS = Path(__file__).parent.parent


def sample_by_topic():
    """The bytes of each topic's messages. The one-offs belong in no folder, and are left out."""
    topics = json.loads((_TESTS / "sample_labels.json").read_text())["topics"]
    files = [path for path in mail_files(_TESTS.parent / "sample_maildir") if not path.name.startswith(".")]
    by_id = {read_message(str(path)).message_id: path.read_bytes() for path in files}
    return {topic: [by_id[each] for each in ids] for topic, ids in topics.items() if topic != "one-off"}


def write_maildir(root, folders):
    make_maildir(root)
    for folder, contents in folders.items():
        for content in contents:
            deliver(make_folder(root / folder), content)
    return root


def write_directory(root, labels):
    for label, contents in labels.items():
        (root / label).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (root / label / str(number)).write_bytes(content)
    return root
