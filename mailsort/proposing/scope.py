"""Which mail a proposal is about, and where it may go. Light to import, so it is known before any work."""

from collections.abc import Sequence
from typing import NamedTuple

from mailsort.errors import UsageError
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Purpose, Roles, bin_of, roles_of
from mailsort.maildir.files import scan_mail
from mailsort.maildir.names import BIN
from mailsort.maildir.tree import NoSuchFolderError, Tree
from mailsort.moving.targets import refusal
from mailsort.proposing.settings import Settings
from mailsort.store import drafts
from mailsort.store.reviews import filled_from

SCOPE_SETTINGS = ("parent", "one_level", "dissolve", "older_than", "since")
_RECORDS: dict[Purpose | None, str] = {
    Purpose.SENT: "holds mail that you sent",
    Purpose.ARCHIVE: "holds archived mail",
}
"""Folders that people keep as a record, and expect nothing to disturb."""


class Scope(NamedTuple):
    source: str
    """The first folder that was named. Drafts, answers and the run are kept under it."""
    named: tuple[str, ...]
    sources: tuple[str, ...]
    """Every folder whose mail is sorted, bins included."""
    title: str
    base: str
    """The parent of the new top-level folders, or "" for the top of the account."""
    bin_parent: str
    among: list[str]
    """The existing folders that may get mail unasked."""
    within: str
    """New folders may join the user's own parents below this folder, or with "" anywhere."""
    notices: list[str]
    """What the user should know before accepting."""
    roles: Roles


def find_scope(mailbox: Mailbox, typed: Sequence[str], settings: Settings) -> Scope:
    tree = mailbox.tree
    named = list(dict.fromkeys(_resolve(tree, name) for name in typed))
    source, roles = named[0], roles_of(mailbox, named[0])
    if stranger := next((name for name in named if tree.account(name) is not tree.account(source)), None):
        raise UsageError(f"{source} and {stranger} are in different accounts.", "Sort one account at a time.")
    if settings.dissolve and roles.inbox in named:
        raise UsageError(
            f"{roles.inbox} cannot be dissolved.", "To put its new folders beside it, use --parent /"
        )
    with mailbox.state() as state:
        below = {name: _standing_for(roles, name, filled_from(state, name)) for name in named}
    sources = [each for name in named for each in (name, *below[name], bin_of(tree, name))]
    sources = [name for name in dict.fromkeys(sources) if name in roles.paths]

    base = _base(tree, source, settings)
    purpose = roles.purpose_of(base) if base else None
    if purpose and purpose != roles.purpose_of(source):
        raise refusal(base, purpose)
    records = {name: f"{name} {record}" for name in named if (record := _record(roles, name))}
    kept_apart = bool(records) and not settings.dissolve and settings.parent is None
    if kept_apart and source not in records:
        advice = "Sort it by itself, or say where the mail is to go with --parent or --dissolve."
        raise UsageError(f"{next(iter(records.values()))}, unlike {source}.", advice)
    # The subfolders of Sent or an archive are special too, but open to mail from their own parent.
    own = [name for name, purpose in roles.special.items() if purpose == roles.purpose_of(source)]
    among = [
        name for name in (*roles.attracting, *(n for n in own if is_inside(n, source))) if name not in sources
    ]
    fate = f"Its mail stays inside {source}." if kept_apart else "Its mail would join your other folders."
    return Scope(
        source=source,
        named=tuple(named),
        sources=tuple(sources),
        title=source if len(named) == 1 else "its folder",
        base=base,
        bin_parent=roles.inbox if settings.dissolve else source,
        among=[name for name in among if is_inside(name, source)] if kept_apart else among,
        within=base if kept_apart or settings.parent is not None else "",
        notices=[f"{record}. {fate}" for record in records.values()],
        roles=roles,
    )


def draft_request(mailbox: Mailbox, source: str) -> tuple[list[str], Settings] | None:
    """The folders and settings to propose with, so that the draft for `source` means what it did."""
    with mailbox.state() as state:
        request = drafts.get(state, source, drafts.Request)
    if request is None:
        return None
    levels = mailbox.tree.paths()
    others = [name for name in request.named[1:] if any(is_inside(each, name) for each in levels)]
    return [source, *others], Settings(**request.settings)


def is_inside(folder: str, parent: str) -> bool:
    return not parent or f"{folder}/".startswith(f"{parent}/")


def _record(roles: Roles, folder: str) -> str | None:
    """What is to be said of Sent, an archive, or a folder inside one."""
    while folder and roles.purpose_of(folder) not in _RECORDS:
        folder = folder.rpartition("/")[0]
    return _RECORDS.get(roles.purpose_of(folder)) if folder else None


def _resolve(tree: Tree, typed: str) -> str:
    """A level that is only a parent, such as `Archive` in `Archive/2019`, can be named too."""
    try:
        return tree.resolve(typed)
    except NoSuchFolderError:
        wanted = f"{typed.strip().strip('/')}/".casefold()
        for name in tree.paths():
            if name.casefold().startswith(wanted) and len(wanted) - 1 > len(tree.account(name).name):
                return "/".join(name.split("/")[: wanted.count("/")])
        raise


def _standing_for(roles: Roles, folder: str, made: set[str]) -> list[str]:
    """The subfolders that a parent stands for: those of an archive, or of a folder with no mail of its own.

    What an earlier reorganize filled is sorted already.
    """
    below = [name for name in roles.paths if name != folder and is_inside(name, folder)]
    if folder == roles.inbox or not below:
        return []
    if roles.purpose_of(folder) != Purpose.ARCHIVE:
        has_mail = folder in roles.paths and any(scan_mail(roles.paths[folder]))
        if has_mail or not made.isdisjoint(below):
            return []
    kinds = (None, roles.purpose_of(folder))
    return [name for name in below if name not in made and roles.special.get(name) in kinds]


def _base(tree: Tree, source: str, settings: Settings) -> str:
    account = tree.account(source).name
    if settings.parent is None:
        parent = source.rpartition("/")[0] if settings.dissolve else source
    elif parent := settings.parent.strip().strip("/"):
        try:
            parent = _resolve(tree, parent)
        except NoSuchFolderError:
            parent = tree.destination(parent if is_inside(parent, account) else f"{account}/{parent}")
        if tree.account(parent) is not tree.account(source):
            raise UsageError(
                f"{source} and {parent} are in different accounts.", "Mail stays in its account."
            )
    # In some layouts, what would be a subfolder of the inbox is its sibling.
    beside = parent and tree.child(parent, BIN) == tree.top_level(source, BIN)
    return "" if parent == account or beside else parent
