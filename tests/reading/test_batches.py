import os
import random
import signal
import sys

import msgspec
import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.reading import batches
from mailsort.reading.batches import CRASHED, TOO_LARGE, TOO_SLOW, read_batches
from mailsort.reading.message import Message
from tests.mail import compose, deliver, make_maildir
from tests.reading.samples import HEAD, MIXED, PLAIN, multipart, part

# Stands for a parser with faults that nobody knows yet. The file's name chooses the fault.
FAULTY_PARSER = """
import ctypes, os, re, time
from mailsort.reading import worker
sound = worker._TASKS["message"]
def hoard():
    kept = []
    # Far past the limit, as on Linux a worker's peak starts at that of the process that started it.
    for _ in range(3000):
        kept.append(b"x" * 2**20)
        time.sleep(0.001)
faults = {
    "spin": lambda: re.match("(a+)+b", "a" * 99),
    "hoard": hoard,
    "crash": lambda: ctypes.string_at(0),
    "raise": lambda: 1 / 0,
}
read = lambda path: faults.get(os.path.basename(path), lambda: sound([path])[0])()
worker._TASKS["message"] = lambda paths: map(read, paths)
"""


@pytest.fixture
def start_workers_with(monkeypatch):
    def start_workers_with(code):
        batches._stop_spare()
        monkeypatch.setattr(batches, "_START", batches._START.removesuffix("serve()") + f"\n{code}\nserve()")

    yield start_workers_with
    batches._stop_spare()


def results_of(directory, files):
    for name, content in files.items():
        (directory / name).write_bytes(content)
    results = [
        result for batch in read_batches([str(directory / name) for name in files]) for result in batch
    ]
    return [
        each if isinstance(each, str) else msgspec.msgpack.decode(each, type=Message).subject
        for each in results
    ]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("spin", TOO_SLOW),
        ("crash", CRASHED),
        ("raise", "reading it failed with ZeroDivisionError"),
    ],
)
def test_whatever_the_parser_does_costs_only_that_message(tmp_path, start_workers_with, fault, reason):
    start_workers_with(FAULTY_PARSER)
    files = {"a": compose("Before"), fault: PLAIN, "b": compose("After")}
    assert results_of(tmp_path, files) == ["Before", reason, "After"]


@pytest.mark.parametrize("as_on_macos", [False, True])
def test_memory_is_bounded_with_or_without_the_help_of_the_system(tmp_path, start_workers_with, as_on_macos):
    without_limit = "worker._limit_address_space = lambda: False" if as_on_macos else ""
    start_workers_with(f"{FAULTY_PARSER}worker.MAX_SECONDS = worker._GROUP_SECONDS = 30\n{without_limit}")
    assert results_of(tmp_path, {"hoard": PLAIN, "b": compose("After")}) == [TOO_LARGE, "After"]


def test_a_broken_installation_is_not_blamed_on_the_mail(tmp_path, start_workers_with):
    start_workers_with("import missing_library")
    with pytest.raises(MailsortError, match="does not start"):
        results_of(tmp_path, {"a": PLAIN})


def test_the_worker_is_kept_for_the_next_message_and_replaced_if_it_is_killed(tmp_path):
    results_of(tmp_path, {"a": PLAIN})
    process = batches._spare[0].process
    results_of(tmp_path, {"a": PLAIN})
    assert batches._spare[0].process is process
    os.kill(process.pid, signal.SIGKILL)
    process.wait()
    assert results_of(tmp_path, {"a": PLAIN}) == ["Allotment rota"]


def test_several_workers_give_their_results_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 3)
    monkeypatch.setattr(batches, "PER_WORKER", 20)
    files = {str(number): compose(str(number)) for number in range(40)}
    assert results_of(tmp_path, files) == list(files)


PIECES = [
    *(
        "<select><button><selectedcontent></selectedcontent></button><option selected><table><td>",
        "<b>",
        "<p>",
    ),
    *(
        "<body a b c>",
        "<!--",
        "<svg>",
        "<template>",
        '<x a="',
        "</table>",
        "&amp",
        "=?x?q?=FF?=",
        "(",
        '"',
        "{a:",
    ),
    *(
        "\n--=_mixed\n",
        "\nContent-Type: message/rfc822\n",
        ";a*0*=x",
        "\n ",
        "\n",
        "\n> ",
        "BEGIN:VALARM\n",
        "a@b.",
    ),
]


def hostile(choose):
    excess = "".join(choose.choices(PIECES, k=choose.randint(1, 3))) * choose.choice([30, 3000])
    return choose.choice(
        [
            HEAD + part(choose.choice(["text/html", "text/plain", "text/calendar"]), excess),
            HEAD + multipart("alternative", part("text/plain", "Hello"), part("text/html", excess)),
            HEAD + multipart("mixed", part(f"text/plain; name={excess}", "Hello")),
            f"{choose.choice(['From', 'To', 'Subject', 'Date', 'List-Id'])}: {excess}\n".encode() + MIXED,
        ]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_under_a_memory_cap_hostile_mail_is_read_or_named_and_its_neighbours_are_read(
    tmp_path, start_workers_with
):
    start_workers_with("import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))")
    choose = random.Random(0)
    files = {str(number): PLAIN if number % 2 else hostile(choose) for number in range(160)}
    files["bomb"] = HEAD + part("text/html", PIECES[0] * 30 + "x")
    results = results_of(tmp_path, files)
    assert results[1::2] == ["Allotment rota"] * 80
    assert results[-1] in (TOO_LARGE, TOO_SLOW)


def test_a_message_that_ends_its_worker_is_not_tried_again_but_an_empty_file_is(tmp_path, start_workers_with):
    inbox = make_maildir(tmp_path / "Mail") / "INBOX"
    deliver(inbox, name="crash")
    deliver(inbox, b"")
    mailbox, read = open_mailbox(inbox.parent), []
    start_workers_with(FAULTY_PARSER)
    for _ in range(2):
        loaded = load_messages(mailbox, list_mail(inbox), lambda stage, done, total: read.append(total))
        assert {each.reason for each in loaded.unreadable} == {CRASHED, "it is empty"}
    assert (read[0], read[-1]) == (2, 1)
