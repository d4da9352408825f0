"""`mailsort evaluate` as a user runs it."""

import json
import random

import pytest

from tests.evaluation.sample import write_directory, write_maildir
from tests.mail import compose, deliver, make_folder, run
from tests.proposing.mailboxes import letter


def report(*arguments, **options):
    return json.loads(run("evaluate", "--json", *arguments, **options).stdout)


def everything_in(root):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in root.rglob("*")}


def test_the_sample_is_found_again_and_nothing_changes(maildir, topics):
    for folder in ("INBOX", "INBOX/miscellaneous", "Sent", "Papierkorb"):
        deliver(make_folder(maildir / folder))
    before = everything_in(maildir)
    found = report(maildir=maildir)
    assert everything_in(maildir) == before

    assert found["folders"] == {topic: len(contents) for topic, contents in topics.items()}
    clustering, filing = found["clustering"], found["filing"]
    assert list(clustering["measures"]) == ["loss", "error", "misfiled", "f", "nmi"]
    assert clustering["measures"]["f"] > 0.8
    assert [point["loss"] for point in clustering["curve"]] == pytest.approx(
        [tenth / 10 for tenth in range(10)], abs=0.01
    )
    assert list(clustering["unanimity"]["outcomes"]) == ["general", "equal_covariance", "observed"]
    assert filing["folders"].keys() == clustering["together"].keys() == topics.keys()
    assert filing["overall"]["arrived"] == (sum(found["folders"].values()) + 1) // 2
    assert filing["overall"]["coverage"] > 0.5
    assert filing["overall"]["precision"] > 0.9


def test_evaluating_makes_no_folder_a_destination(maildir, topics):
    run("evaluate", "bank", "family", maildir=maildir)
    arrival = deliver(maildir / "INBOX", b"X-Copy: 1\n" + topics["bank"][0], new=True)
    run("sort", maildir=maildir, check=False)
    assert arrival.exists()


def test_the_words_give_the_figures_of_the_json(maildir):
    arguments = ("BANK", "family", "work", "--method", "paper", "--folders", 3)
    found, text = report(*arguments, maildir=maildir), run("evaluate", *arguments, maildir=maildir).stdout
    text, clustering = " ".join(text.split()), found["clustering"]
    assert "132 messages from 3 folders" in text
    assert f"loss {clustering['measures']['loss']:.1%} of the mail" in text
    assert f"F {clustering['measures']['f']:.3f}" in text
    assert f"observed {clustering['unanimity']['outcomes']['observed']['loss']:.1%}" in text
    assert f"Of the {found['filing']['overall']['received']} filed" in text
    assert "Error against loss" in text
    assert "only a rough guide" in text


def test_a_labelled_directory_gives_the_same_and_leaves_no_state(maildir, topics, tmp_path, home):
    labelled = write_directory(tmp_path / "labelled", topics)
    before = everything_in(labelled)
    found = report("--labelled", labelled)
    assert not any(home.iterdir())
    assert everything_in(labelled) == before
    assert found == report(maildir=maildir)


def test_mail_without_structure_is_said_to_have_none(tmp_path):
    chance = random.Random(0)
    folders = {name: [letter(None, chance) for _ in range(40)] for name in ("odd", "even")}
    text = " ".join(run("evaluate", maildir=write_maildir(tmp_path / "Mail", folders)).stdout.split())
    assert "forms no clear groups" in text
    assert "leave it all in the inbox" in text


def test_names_stay_text_and_bad_files_are_listed(tmp_path, topics):
    labels = {"\x1b[31m[red]": topics["bank"], "family": [*topics["family"], b""]}
    text = run("evaluate", "--labelled", write_directory(tmp_path / "in", labels), "--no-filing").stdout
    assert "\x1b" not in text
    assert "[31m[red]" in text
    assert "it is empty" in text
    assert "coverage" not in text


@pytest.mark.parametrize(
    ("sizes", "sentence"),
    [
        ({"INBOX": 20, "Sent": 20}, "There are no folders with mail"),
        ({"INBOX": 20, "Work": 20}, "There is only Work,"),
        ({"Home": 5, "Work": 6}, "only 11 messages, too few"),
    ],
)
def test_too_little_to_go_on_gets_a_sentence(tmp_path, sizes, sentence):
    folders = {folder: [compose() for _ in range(size)] for folder, size in sizes.items()}
    done = run("evaluate", maildir=write_maildir(tmp_path / "Mail", folders), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert sentence in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "sentence"),
    [
        (["bank", "famly"], 1, "Did you mean family"),
        (["bank", "INBOX"], 1, "does not file mail in INBOX"),
        (["--labelled", ".", "bank", "famly"], 1, "There is no label famly"),
        (["--labelled", "nowhere"], 2, "does not exist"),
        (["--labelled", ".", "--maildir", "."], 2, "contradict"),
    ],
)
def test_a_wrong_request_is_explained(maildir, arguments, code, sentence):
    done = run("evaluate", *arguments, maildir=maildir, cwd=maildir, check=False)
    assert done.returncode == code
    assert sentence in done.stderr
