"""What users stored in format 1 still works. `format1/write.py` tells how that state came about."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from mailsort import locations
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.proposing.editing.review import Review
from mailsort.proposing.propose import propose
from mailsort.proposing.settings import Settings
from mailsort.store import database
from mailsort.store.database import open_state
from tests.filing.topics import arrive, folder_of
from tests.mail import counts, mail_files, run


@pytest.fixture
def root(tmp_path):
    subprocess.run(["tar", "-xf", Path(__file__).parent / "format1/format1.tar.xz"], cwd=tmp_path, check=True)
    state = locations.state_file(tmp_path / "Mail")
    state.parent.mkdir(parents=True)
    (tmp_path / "state.sqlite").rename(state)
    assert contents(state)[0] == 1
    return tmp_path / "Mail"


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """The directory for the scripts of a format after today's."""
    scripts = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "MIGRATIONS", scripts)
    (scripts / "10").mkdir()
    return scripts / "10"


def contents(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def test_old_runs_are_listed_and_can_be_undone(root):
    history = json.loads(run("history", "--json", maildir=root).stdout)
    assert [(each["id"], each["source"]) for each in history["runs"]] == [(3, "Pile"), (1, "INBOX")]
    assert "Bank" in {each["folder"] for each in history["filings"]}
    run("undo", 1, "--yes", maildir=root)
    assert counts(root)["INBOX"] == 12
    assert not (root / "INBOX/Boats").exists()


def test_the_pending_plan_can_be_finished(root):
    run("apply", maildir=root)
    assert {name: count for name, count in counts(root).items() if "Pile" in name} == {
        "Pile/Plants": 12,
        "Pile/Deals": 12,
    }


def test_the_pending_plan_can_be_undone(root):
    run("undo", "--yes", maildir=root)
    assert {name: count for name, count in counts(root).items() if "Pile" in name} == {"Pile": 24}


def test_destinations_and_the_correction_still_steer_filing(root):
    assert "You moved it from Bank to Choir" in run("explain", "dues@singers.example", maildir=root).stdout
    mail = [
        arrive(root, "Bank", sender="treasurer@singers.example"),
        arrive(root, "Bank"),
        arrive(root, "Sailing"),
    ]
    run("sort", maildir=root)
    assert [folder_of(root, content) for content in mail] == ["Choir", "Bank", "INBOX/Boats"]
    assert "Garden" not in json.loads(run("status", "--json", maildir=root).stdout)["destinations"]


def test_the_draft_is_resumed(root):
    mailbox = open_mailbox(root)
    apply(mailbox, Review(mailbox, propose(mailbox, ["Old"], Settings())).accept())
    named = mail_files(root / "Old/My own name")
    assert [b"chess.example" in path.read_bytes() for path in named] == [True] * 12


def test_the_saved_plan_is_carried_out(root):
    run("apply", root.parent / "plan.json", maildir=root)
    assert counts(root)["Garden/Beds"] == 5


def test_an_old_file_ends_with_the_tables_of_a_new_one(root, tmp_path, next_format):
    (next_format / "a.sql").write_text("CREATE TABLE later (name TEXT); -- No line end.")
    (next_format / "b.sql").write_text("ALTER TABLE later ADD size INTEGER;")
    tables = []
    for path in (locations.state_file(root), tmp_path / "new/state"):
        with open_state(path) as state:
            state.execute("SELECT name, size FROM later")
            tables.append(set(state.execute("SELECT sql FROM sqlite_master")))
        assert contents(path)[0] == 10
    assert tables[0] == tables[1]


def test_a_migration_that_fails_changes_nothing(root, next_format):
    (next_format / "a.sql").write_text("DELETE FROM choices; CREATE TABLE later (name TEXT);")
    (next_format / "b.sql").write_text("DROP TABLE missing;")
    before = contents(locations.state_file(root))
    with pytest.raises(sqlite3.OperationalError), open_state(locations.state_file(root)):
        pass
    assert contents(locations.state_file(root)) == before
