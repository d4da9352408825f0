"""Sync, reorganize, sync, file new mail, sync, undo, sync twice, all with the real commands.

Which folders are proposed is left open. What mailsort says that it did must be what IMAP shows.
"""

import json
import random
from collections import Counter

from mailsort.maildir.names import BIN
from tests.mail import counts, run
from tests.moving.plans import configure

TOPICS = {
    "garden": "compost seedlings tomatoes pruning greenhouse mulch weeds hedge roses watering soil harvest",
    "sailing": "harbour mainsail regatta anchor tide keel mooring compass rudder crew jib starboard",
    "choir": "rehearsal soprano concert anthem tenor conductor hymn score organ harmony carols baritone",
}
FLAGS = (r"\Seen", r"\Answered \Seen", "", r"\Seen", r"\Flagged \Seen")


def fill(server, flags):
    chooser = random.Random(0)
    for topic, words in TOPICS.items():
        for number in range(20):
            body = " ".join(chooser.choices(words.split(), k=40))
            marks, arrived = flags[number % len(flags)], 1_000_000_000 + number
            server.append(
                f"{topic} {number}", marks, arrived=arrived, body=body, sender=f"{topic}@example.org"
            )


def round_trip(server, root, directory, remote, *, sync=None, flags=FLAGS, on_server=False):
    """`directory` and `remote` spell a new folder on disk and over IMAP. A served tree has no `sync`.

    If the mail moves `on_server`, mailsort has to run every sync that its own moves need.
    """

    def mailsort(*arguments, code=0):
        done = run(*arguments, "--json", maildir=root, check=False)
        assert done.returncode == code, done.stderr
        return json.loads(done.stdout)

    def after_sync(*, needed=False):
        if sync and (needed or not on_server):
            sync()
        return server.contents()

    fill(server, flags)
    original, local, dates = after_sync(needed=True), counts(root), server.arrival_dates()

    outcome = mailsort("reorganize", "INBOX", "--yes", "--folders", 3, "--loss", 0, code=3 if sync else 0)
    if sync:
        assert mailsort("apply", code=3)["moved"] == {}
        assert counts(root) == local
        assert after_sync() == original
        if on_server:
            run("connect", "--yes", maildir=root)
        outcome = mailsort("apply")
    moved = {name.rpartition("/")[2]: count for name, count in outcome["moved"].items()}
    placed = after_sync()
    assert {key: each[1] for key, each in placed.items()} == {key: each[1] for key, each in original.items()}
    changed = Counter(placed[key][0] for key in placed if placed[key] != original[key])
    assert changed == {remote.format(name): count for name, count in moved.items()}
    assert all(counts(root)[directory.format(name)] == count for name, count in moved.items())

    # A second move into a folder is where a UID left in a file name would show.
    chosen = next(name for name in outcome["moved"] if not name.endswith(BIN))
    configure(f'[[rules]]\nsender = "late@example.org"\nfolder = "{chosen}"')
    server.append("latecomer", sender="late@example.org")
    after_sync(needed=True)
    mailsort("sort")
    assert after_sync() == placed | {"latecomer": (remote.format(chosen.rpartition("/")[2]), set())}

    assert mailsort("undo", "--yes")["moved"] == {"INBOX": 1}
    undone = mailsort("undo", "--yes")
    assert (undone["moved"], undone["removed_folders"]) == ({"INBOX": sum(moved.values())}, [])
    after_sync()
    assert after_sync(needed=True) == original | {"latecomer": ("INBOX", set())}
    assert not on_server or set(dates) <= set(server.arrival_dates())
    assert counts(root) == dict.fromkeys(local, len(original) + 1)
