"""Made-up mail on a few topics, and what a user does with it."""

import itertools
import random
from email.utils import formatdate

from mailsort import locations
from mailsort.filing.sorting import Sorter
from mailsort.mailbox.opening import open_mailbox
from mailsort.reading.message import Message
from tests.mail import LONG_AGO, compose, deliver, mail_files, make_maildir

WORDS = {
    "Garden": "compost tomato seedling mulch pruning trellis greenhouse aphid harvest watering shovel roses",
    "Bank": "statement balance mortgage transfer deposit overdraft savings payment credit branch loan teller",
    "Choir": "rehearsal soprano concert cantata conductor tenor harmony anthem chorus melody piano encore",
    "Sailing": "harbour mooring regatta spinnaker keel rudder anchor tide skipper dinghy halyard marina",
    "Offers": "discount voucher bargain clearance coupon exclusive reward bonus giveaway prize lottery sale",
}
FOLDERS = ("Garden", "Bank", "Choir")
_numbers = itertools.count(1)


def _parts(topic):
    number = next(_numbers)
    chance, words = random.Random(number), WORDS[topic].split()
    return number, " ".join(chance.sample(words, 3)), " ".join(chance.sample(words, 9))


def address(topic):
    return f"office@{topic.lower()}.example"


def about(topic, **headers):
    """A message as bytes, dated after every earlier one."""
    number, subject, body = _parts(topic)
    date = formatdate(LONG_AGO + 3600 * number)
    return compose(**{"subject": subject, "body": body, "sender": address(topic), "date": date} | headers)


def parsed(topic, **fields):
    number, subject, words = _parts(topic)
    usual = {"subject": subject, "words": words, "sender": address(topic), "recipients": ("me@example.org",)}
    return Message(**usual | {"key": f"{number:x}", "message_id": f"{number}@x", "date": number} | fields)


def foldered(root, each=12):
    make_maildir(root, *FOLDERS)
    for _ in range(each):
        for topic in FOLDERS:
            deliver(root / topic, about(topic))
    return root


def arrive(root, topic, **headers):
    """Delivers a new message, and returns its bytes."""
    content = about(topic, **headers)
    deliver(root / "INBOX", content, new=True)
    return content


def path_of(root, content):
    (path,) = (path for path in mail_files(root) if path.read_bytes() == content)
    return path


def folder_of(root, content):
    return str(path_of(root, content).parent.parent.relative_to(root))


def move(root, content, folder, flags="S"):
    """As a mail client does it, under a new name."""
    path_of(root, content).rename(root / folder / "cur" / f"{LONG_AGO}.U{next(_numbers)}.client:2,{flags}")


def sort(root, **options):
    return Sorter(**options).sort(open_mailbox(root))


def configure(text):
    locations.config_file().parent.mkdir(parents=True, exist_ok=True)
    locations.config_file().write_text(text)
