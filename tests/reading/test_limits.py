import contextlib
import gzip
import json
import os
import re
import resource
import subprocess
import sys
import tracemalloc
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mailsort
from mailsort.reading.headers import MAX_RECIPIENTS
from mailsort.reading.message import Message
from mailsort.reading.parts import MAX_PARTS
from mailsort.reading.source import UnreadableMessageError
from tests.mail import compose, deliver, make_maildir, run
from tests.reading.samples import HEAD, MIXED, PLAIN, attachment, multipart, part, read, read_body


def test_a_decompression_bomb_is_not_unpacked():
    bomb = gzip.compress(PLAIN + b" " * 30_000_000, compresslevel=1)
    tracemalloc.start()
    try:
        message = read(bomb)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert message.words == read(PLAIN).words
    assert peak < 10_000_000


@pytest.mark.parametrize(
    "excess",
    ["<div>" * 50_000, "<p " + " ".join(f"a{number}" for number in range(30_000)) + ">"],
    ids=["nesting", "attributes"],
)
def test_html_is_read_up_to_its_limits(excess):
    assert read_body(f"<p>before</p>{excess}after", "text/html").words == "before"


def test_endless_nesting_is_refused():
    with pytest.raises(UnreadableMessageError, match="nested too deeply"):
        read(HEAD + b"Content-Type: message/rfc822\n\n" * 10_000)


def test_parts_and_recipients_are_read_up_to_their_limits():
    crowd = b"Cc: " + b",\n ".join(b"member%d@example.org" % number for number in range(2000)) + b"\n"
    message = read(
        crowd + HEAD + multipart("mixed", *(attachment(f"{number}.pdf", 3) for number in range(999)))
    )
    assert (len(message.recipients), len(message.attachments)) == (MAX_RECIPIENTS, MAX_PARTS)
    assert message.subject == "Allotment rota"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_reorganize_gets_past_every_excess_within_a_gigabyte(tmp_path, monkeypatch):
    inbox = make_maildir(tmp_path / "Mail") / "INBOX"
    for number in range(40):
        deliver(inbox, compose(body=("seeds soil roses " if number % 2 else "sails keel tide ") * 9))
    for content in (
        b"",
        bytes(100_000),
        gzip.compress(PLAIN + bytes(10**7)) * 200,
        HEAD + b"Cc: x" + b"\n y" * 10**6 + b"\n\nText",
        HEAD + b"Content-Type: message/rfc822\n\n" * 10**5,
        HEAD + multipart("mixed", *[b""] * 10**5),
        HEAD + part("text/html", "<b><p>" * 10**5),
    ):
        deliver(inbox, content)
    os.truncate(deliver(inbox, PLAIN), 2**31)
    os.mkfifo(inbox / "new/pipe")
    (inbox / "cur/link").symlink_to(inbox / "new/pipe")
    # The limit is on address space, of which every thread reserves much.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX"):
        monkeypatch.setenv(name, "1")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    done = run("reorganize", "--dry-run", "--folders", 2, "--json", maildir=inbox.parent, preexec_fn=cap)
    reasons = [file["reason"] for file in json.loads(done.stdout)["unreadable"]]
    assert len(reasons) == 5  # With the FIFO and the link.
    assert {"it has no mail headers", "it is empty", "its parts are damaged or nested too deeply"} < set(
        reasons
    )


def test_no_pattern_repeats_a_group_possessively():
    # Python before 3.11.5, and so Debian 12's, matches these wrongly.
    sources = Path(mailsort.__file__).parent.rglob("*.py")
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[^ ]*?\}+)\+")
    assert [path.name for path in sources if possessive.search(path.read_text("utf-8"))] == []


FRAGMENTS = [b"\n", b"\n\n", b"\r", b'"', b";", b"*=utf-7''+2AA-", b"=?utf-7?q?+2AA-?=", b"--", b"(", b"\xff"]
EDITS = st.tuples(st.integers(0, len(MIXED)), st.integers(0, 20), st.sampled_from(FRAGMENTS) | st.binary())


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(EDITS, max_size=8))
def test_damaged_mail_is_refused_or_gives_a_message_that_can_be_stored(edits):
    raw = bytearray(MIXED)
    for start, length, replacement in edits:
        raw[start : start + length] = replacement
    with contextlib.suppress(UnreadableMessageError):
        message = read(raw)
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(message), type=Message) == message


@pytest.mark.parametrize(
    ("module", "function", "unwanted"),
    [
        ("identity", "content_key", {"email", "msgspec", "selectolax", "mailparser", "lz4"}),
        ("parse", "read_message", {"lz4", "numpy"}),
    ],
)
def test_plain_mail_loads_no_slow_library(tmp_path, module, function, unwanted):
    (tmp_path / "message").write_bytes(PLAIN)
    code = f"import sys, mailsort.reading.{module} as m; m.{function}(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, tmp_path / "message"], text=True).split()
    assert unwanted.isdisjoint(loaded)
