"""`mailsort teach` as a program and a person use it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mail import counts, run
from tests.proposing.mailboxes import fill

OWN_NAMES = {"hockey": "Leisure", "garden": "Leisure", "mortgage": "Geld & Haus"}


@pytest.fixture
def root(tmp_path):
    return tmp_path / "Mail"


@pytest.fixture
def topics(root):
    return fill(root, {"hockey": 30, "garden": 30, "mortgage": 20})


def teach(root, *options, typed):
    command = [sys.executable, "-m", "mailsort", "teach", "--maildir", root, *options]
    return subprocess.run(command, input=typed, capture_output=True, text=True, timeout=120)


def test_a_few_answers_shape_every_later_proposal_until_they_are_forgotten(root, topics):
    command = [sys.executable, "-m", "mailsort", "teach", "--json", "--maildir", root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for _ in range(4):
            question = json.loads(process.stdout.readline())
            assert question.keys() == {"path", "subject", "sender", "guesses"}
            folder = OWN_NAMES[topics[Path(question["path"]).read_bytes()]]
            print(json.dumps({"folder": folder}), file=process.stdin, flush=True)
        process.communicate()
    assert (process.returncode, counts(root)) == (0, {"INBOX": 80})
    run("reorganize", "--yes", maildir=root)
    assert counts(root) == {"INBOX/Leisure": 60, "INBOX/Geld & Haus": 20}
    run("undo", "--yes", maildir=root)
    assert "Leisure" in run("reorganize", maildir=root).stdout
    run("teach", "--forget", maildir=root)
    assert "Leisure" not in run("reorganize", maildir=root).stdout


def test_null_skips_and_an_impossible_name_asks_again(root, topics):
    done = teach(root, "--json", typed='{"folder": null}\r\n\n{"folder": "../x"}\n')
    first, second, third = (json.loads(line)["path"] for line in done.stdout.splitlines())
    assert first != second == third
    assert done.returncode == 0


@pytest.mark.parametrize(
    "line", ["Travel", '{"name": "Travel"}', '{"folder": 3}', "[" * 100_000], ids=range(4)
)
def test_a_line_that_is_no_answer_is_an_error_that_loses_no_earlier_one(root, topics, line):
    done = teach(root, "--json", typed=f'{{"folder": "Kept"}}\n{line}\n')
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "Kept" in run("reorganize", maildir=root).stdout


def test_a_person_picks_types_leaves_and_undoes(root, topics):
    done = teach(root, typed="1\nWrong\nu\nRight\n-\n\nq\n")
    assert "First guess right: 1 of the last 3" in done.stdout
    proposed = run("reorganize", maildir=root).stdout
    assert ("Right" in proposed, "Wrong" in proposed, "Staying in INBOX" in proposed) == (True, False, True)
