"""The mail that the speed benchmark sorts: real sets of any size, and awkward shapes made from them."""

import base64
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora import raw_messages

LARGE_SET = ("newsgroups", "inbox-2002", "lists", "r-topics", "bulk")
_HEAD_END = re.compile(rb"\r?\n\r?\n|\Z")
_SUBJECT = re.compile(rb"(?im)^(subject:[^\r\n]*)")


def shuffled(corpora: Path, *names: str) -> list[bytes]:
    mail = [raw for name in names for _, raw in raw_messages(corpora, name)]
    random.Random(0).shuffle(mail)
    return mail


def perturbed(mail: Sequence[bytes], count: int) -> Iterator[bytes]:
    """The mail, and then copies that form threads of their own and have each lost a line."""
    chance = random.Random(0)
    for number, raw in zip(range(count), itertools.cycle(mail)):
        if copy := number // len(mail):
            end = _HEAD_END.search(raw).end()
            head = _SUBJECT.sub(rb"\1 part%d" % copy, raw[:end].replace(b"<", b"<%d." % copy))
            lines = raw[end:].split(b"\n")
            lines[chance.randrange(len(lines))] = b"ref%x" % chance.getrandbits(32)
            raw = head + b"\n".join(lines)
        yield raw


def with_attachments(mail: Sequence[bytes], gigabytes: float) -> Iterator[bytes]:
    """Plain messages, of which every tenth gains an attachment."""
    payload = base64.encodebytes(random.Random(0).randbytes(int(gigabytes * 1e9 * 10 * 0.74 / len(mail))))
    for number, raw in enumerate(mail):
        if number % 10 == 0:
            head, _, body = raw.partition(b"\n\n")
            raw = (
                b"Content-Type: multipart/mixed; boundary=cut\n%s\n\n--cut\n\n%s\n--cut\n"
                b"Content-Type: image/png; name=scan.png\nContent-Transfer-Encoding: base64\n\n%s--cut--\n"
            ) % (head, body, payload)
        yield raw


def notifications(count: int) -> Iterator[bytes]:
    for number in range(count):
        yield (
            f"From: Builds <ci@example.org>\nTo: me@example.org\nMessage-ID: <{number}@example.org>\n"
            f"Subject: Build {number} passed\n\nBuild {number} of the main branch passed in {number % 977} "
            f"seconds. Its commit is {hash((number, 1)):x}. Change these notifications in your settings.\n"
        ).encode()


def one_thread(mail: Sequence[bytes]) -> Iterator[bytes]:
    for number, raw in enumerate(mail):
        earlier = b" ".join(b"<%d@thread>" % each for each in range(max(0, number - 30), number))
        yield b"Message-ID: <%d@thread>\nReferences: %s\n%s" % (number, earlier, raw)


def with_recipients(mail: Sequence[bytes], count: int) -> Iterator[bytes]:
    for number, raw in enumerate(mail):
        yield b"To: %s\n%s" % (
            b",\n ".join(b"p%d@example.org" % (number + each) for each in range(count)),
            raw,
        )
