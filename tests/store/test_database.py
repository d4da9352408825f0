import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from mailsort.errors import MailsortError
from mailsort.moving.apply import apply
from mailsort.reports.status import status
from mailsort.store.database import open_state, use_cache
from tests.mail import counts
from tests.moving.plans import plan_for

SCHEMA = "CREATE TABLE things (name TEXT);"


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


def overwrite(path):
    path.write_bytes(b"not a database" * 100)


def damage_pages(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + b"\xff" * (len(content) - 4096))


def test_both_files_are_private(tmp_path):
    use_cache(tmp_path / "own/cache", SCHEMA, 1, lambda cache: None)
    with open_state(tmp_path / "own/state"):
        assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "own").iterdir()} == {0o600}


def test_many_threads_can_create_and_write_the_state_at_once(tmp_path):
    def write(number):
        with open_state(tmp_path / "state") as state:
            return state.execute("INSERT INTO runs (kind, source, started) VALUES ('', '', 0)").lastrowid

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, range(16))) == list(range(1, 17))


@pytest.mark.parametrize(
    ("spoil", "cause"), [(make_newer, "newer"), (overwrite, "damaged"), (damage_pages, "damaged")]
)
def test_a_newer_or_damaged_state_is_refused_untouched_and_nothing_moves(root, mailbox, spoil, cause):
    with mailbox.state():
        pass
    spoil(mailbox.state_path)
    before = mailbox.state_path.read_bytes()
    with pytest.raises(MailsortError, match=cause):
        apply(mailbox, plan_for(mailbox, {"INBOX/Cats": 1}))
    assert cause in status(mailbox).problems[0].text
    assert (mailbox.state_path.read_bytes(), counts(root)) == (before, {"INBOX": 6})


@pytest.mark.parametrize("spoil", [make_newer, overwrite, damage_pages])
def test_such_a_cache_is_rebuilt(tmp_path, spoil):
    def add_and_count(cache):
        cache.execute("INSERT INTO things VALUES ('x')")
        return cache.execute("SELECT count(*) FROM things").fetchone()[0]

    assert [use_cache(tmp_path / "cache", SCHEMA, 1, add_and_count) for _ in range(2)] == [1, 2]
    spoil(tmp_path / "cache")
    assert use_cache(tmp_path / "cache", SCHEMA, 1, add_and_count) == 1
