"""Plans for tests of moving, made without any clustering."""

from mailsort import locations
from mailsort.maildir.files import list_mail
from mailsort.maildir.syncers.syncer import read_text
from mailsort.moving.plan import REORGANIZE, Destination, Plan, PlannedMessage, save_plan
from mailsort.reading.identity import content_key


def plan_for(mailbox, folders, source="INBOX", kind=REORGANIZE):
    """`folders` maps each destination to how many messages it gets, or to a word that they contain."""
    files = sorted(list_mail(mailbox.tree.path(source)), key=lambda file: file.name)
    destinations = []
    for folder, wanted in folders.items():
        chosen = files[:wanted] if isinstance(wanted, int) else [f for f in files if _contains(f, wanted)]
        files = [file for file in files if file not in chosen]
        destinations.append(Destination(folder, [PlannedMessage(f, content_key(f.path)) for f in chosen]))
    return Plan(source, destinations, kind)


def saved_plan(mailbox, folders, path):
    save_plan(plan_for(mailbox, folders), mailbox.tree, path)
    return path


def configure(text):
    """Replaces the settings, except for `moves`."""
    path = locations.config_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    moves = [line for line in read_text(path).splitlines(keepends=True) if line.startswith("moves")]
    path.write_text("".join([*moves, text]))


def _contains(file, word):
    with open(file.path, "rb") as content:
        return word.encode() in content.read()
