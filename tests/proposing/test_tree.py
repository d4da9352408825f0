"""The shape of a proposal: its levels, its sources and its place among the user's folders."""

import json
import random
import string
import time
from email.utils import formatdate

import pytest

from mailsort.proposing.outline import outline
from tests.mail import compose, counts, deliver, mail_files, make_folder, make_maildir, run, snapshot
from tests.proposing.mailboxes import fill, letter, paths_of, proposal_for, sizes_of


@pytest.fixture
def root(tmp_path):
    return make_maildir(tmp_path / "Mail")


def posts(name):
    return {"list_id": f"<{name}.lists.example.org>", "list_post": f"<mailto:{name}@lists.example.org>"}


@pytest.fixture
def mixed(root):
    fill(root, {"hockey": 30}, **posts("rink-talk"))
    fill(root, {"telescope": 20}, seed=1, **posts("stargazers"))
    fill(root, {"garden": 40, "mortgage": 25}, seed=2)
    return root


def test_lists_get_a_parent_and_people_keep_their_topics(mixed):
    expected = {"Lists/rink-talk": 30, "Lists/stargazers": 20, "Garden": 40, "Mortgage": 25}
    assert paths_of(proposal_for(mixed)) == expected
    tree = json.loads(run("reorganize", "--json", maildir=mixed).stdout)["tree"]
    assert (tree[0]["name"], tree[0]["messages"]) == ("INBOX/Lists", 50)
    assert [child["level"] for child in tree[0]["children"]] == ["rink-talk", "stargazers"]
    assert "└─ stargazers" in run("reorganize", maildir=mixed).stdout


def test_new_lists_join_the_users_own_parent(mixed):
    make_folder(mixed / "Mailing Lists/knitting")
    run("reorganize", "--yes", maildir=mixed)
    assert counts(mixed).keys() == {
        "Mailing Lists/rink-talk",
        "Mailing Lists/stargazers",
        "INBOX/Garden",
        "INBOX/Mortgage",
    }


def test_a_parent_that_gets_no_mail_gets_no_subfolders(mixed, home):
    make_folder(mixed / "Mailing Lists/knitting")
    (home / ".config/mailsort").mkdir(parents=True)
    (home / ".config/mailsort/config.toml").write_text('never = ["Mailing Lists"]')
    assert "Lists/rink-talk" in paths_of(proposal_for(mixed))


def test_a_topic_joins_the_parent_that_holds_the_same_peoples_mail(root):
    fill(root, {"hockey": 30}, folder="Club/Hockey", sender="pat@club.example")
    fill(root, {"telescope": 30}, seed=2, sender="pat@club.example")
    fill(root, {"garden": 30}, seed=1)
    assert paths_of(proposal_for(root)) == {"/Club/Telescope": 30, "Garden": 30}


@pytest.mark.parametrize(
    ("options", "lists", "garden"),
    [
        (["--flat"], "INBOX/rink-talk", "INBOX/Garden"),
        (["--parent", "/"], "Lists/rink-talk", "Garden"),
        (["--parent", "Sorted/2031"], "Sorted/2031/Lists/rink-talk", "Sorted/2031/Garden"),
    ],
)
def test_where_new_folders_go_and_how_undo_clears_them_away(mixed, options, lists, garden):
    before = snapshot(mixed), sorted(path for path in mixed.rglob("*") if path.is_dir())
    run("reorganize", "--yes", *options, maildir=mixed)
    assert (counts(mixed)[lists], counts(mixed)[garden]) == (30, 40)
    run("undo", "--yes", maildir=mixed)
    assert (snapshot(mixed), sorted(path for path in mixed.rglob("*") if path.is_dir())) == before


def test_new_folders_cannot_go_into_the_trash(mixed):
    make_folder(mixed / "Trash")
    assert "Trash" in run("reorganize", "--yes", "--parent", "Trash", maildir=mixed, check=False).stderr
    assert counts(mixed) == {"INBOX": 115}


def test_many_topics_make_at_most_twelve_top_folders_and_two_levels(root):
    chance = random.Random(0)
    for topic in range(20):
        words = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(12)]
        for _ in range(30):
            subject, sender = " ".join(chance.sample(words, 3)), f"p{topic}.{chance.randrange(4)}@example.org"
            deliver(root / "INBOX", compose(subject, " ".join(chance.choices(words, k=20)), sender))
    fill(root, {"hockey": 30}, **posts("rink-talk"))
    nodes = [node for node in outline(proposal_for(root)) if node.folder]
    assert sum(node.depth == 0 for node in nodes) <= 12 < sum(bool(node.own) for node in nodes)
    assert max(node.depth for node in nodes) == 1


@pytest.mark.parametrize(
    ("option", "moved"), [("--older-than", {"Garden", "Mortgage"}), ("--since", {"Hockey", "Telescope"})]
)
def test_only_mail_of_the_age_asked_for_moves(root, option, moved):
    fill(root, {"garden": 30, "mortgage": 30})
    fill(root, {"hockey": 30, "telescope": 30}, seed=1, date=formatdate(time.time() - 30 * 86400))
    for path in mail_files(root):
        path.touch()
    assert "60 outside the age" in run("reorganize", "--yes", option, "1y", maildir=root).stdout
    assert counts(root) == {"INBOX": 60} | {f"INBOX/{name}": 30 for name in moved}


def test_several_sources_make_one_proposal(root):
    fill(root, {"garden": 20, "hockey": 20}, folder="A")
    fill(root, {"garden": 20, "hockey": 10}, seed=1, folder="B")
    run("reorganize", "A", "B", "--parent", "/", "--yes", maildir=root)
    assert counts(root) == {"Garden": 40, "Hockey": 30}


def test_an_archive_stands_for_its_years_and_keeps_its_mail_to_itself(root):
    fill(root, {"garden": 30}, seed=2, folder="Plants")
    fill(root, {"garden": 20, "hockey": 20}, folder="Archive/2019")
    fill(root, {"garden": 20, "hockey": 10}, seed=1, folder="Archive/2020")
    assert "Archive holds archived mail" in run("reorganize", "archive", "--yes", maildir=root).stderr
    assert counts(root) == {"Plants": 30, "Archive/Garden": 40, "Archive/Hockey": 30}
    before = mail_files(root)
    run("reorganize", "Archive", "--yes", maildir=root)
    assert mail_files(root) == before
    fill(root, {"garden": 15}, seed=3, folder="Archive/2021")
    run("reorganize", "Archive", "--yes", maildir=root)
    assert counts(root) == {"Plants": 30, "Archive/Garden": 55, "Archive/Hockey": 30}


def test_an_archive_is_not_sorted_into_the_inbox_unasked(root):
    fill(root, {"garden": 20}, folder="Archive")
    assert run("reorganize", "INBOX", "Archive", "--yes", maildir=root, check=False).returncode == 2


def test_sent_mail_is_sorted_inside_sent_and_it_says_so(root):
    fill(root, {"garden": 30, "hockey": 20}, folder="Sent")
    assert "mail that you sent" in run("reorganize", "Sent", "--yes", maildir=root).stderr
    assert counts(root) == {"Sent/Garden": 30, "Sent/Hockey": 20}


def test_a_dissolved_drawer_fills_the_folders_that_exist_and_adds_only_new_topics(root):
    fill(root, {"garden": 30}, seed=1, folder="Plants")
    fill(root, {"mortgage": 30}, seed=2, folder="House")
    fill(root, {"garden": 20, "hockey": 25, "mortgage": 15}, folder="Stuff")
    deliver(root / "Stuff", compose("Lunch?", "Zucchini fritters.", message_id=None))
    run("reorganize", "Stuff", "--dissolve", "--yes", maildir=root)
    assert counts(root) == {"Plants": 50, "House": 45, "Hockey": 25, "INBOX/miscellaneous": 1}


def test_mail_marked_deleted_is_no_part_of_a_proposal(root):
    fill(root, {"garden": 30, "hockey": 20})
    deliver(root / "INBOX", letter("garden", random.Random(1)), flags="ST")
    assert sizes_of(proposal_for(root)) == {"Garden": 30, "Hockey": 20}
