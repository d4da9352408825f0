"""Finds out what became of messages that the server was asked to move, when its answer is not known."""

import time
from collections.abc import Collection

from mailsort.server.session import Session
from mailsort.store.transfers import Sent, Transfer

# A server goes on with a command after its client has gone.
PATIENCE_SECONDS = 1.0


def recover(
    session: Session,
    transfer: Transfer,
    doubtful: Collection[Sent],
    *,
    answered: bool,
    discarded: Collection[int] = (),
) -> None:
    """Sets the `new_uid` of each message in the target, and removes from the source any that is in both.

    Unless the server has `answered` the last command, it may still be at work on it. `discarded` are the UIDs
    in the target whose files the user has deleted since the last sync.
    """
    if not answered:
        _wait_until_steady(session, transfer.server_target)
    if transfer.server_target not in session.folders:
        return
    validity = session.select(transfer.server_target)
    renumbered = validity != transfer.target_validity
    known = {each.new_uid for each in transfer.messages}
    new = session.fingerprints(set(session.uids_from(1 if renumbered else transfer.first_new_uid)) - known)
    transfer.target_validity = validity
    candidates: dict[str, list[int]] = {each.fingerprint: [] for each in doubtful}
    for uid in sorted(new):
        candidates.get(new[uid], []).append(uid)
    suspects = [each for each in doubtful if candidates[each.fingerprint]]
    if not suspects:
        return
    copies = session.contents({uid for uids in candidates.values() for uid in uids})
    # The user may have seen a message twice and deleted the copy. Then the original has to stay.
    kept = session.search(copies, "UNDELETED").difference(discarded)
    originals = _originals(session, transfer, suspects)
    # One that has left the source takes its copy first, so that its twin is not removed for nothing.
    for each in sorted(suspects, key=lambda each: each.uid in originals):
        uids = [uid for uid in candidates[each.fingerprint] if uid in copies]
        if each.uid in originals:
            uids = [uid for uid in uids if uid in kept and copies[uid] == originals[each.uid]]
        else:
            # A placeholder's key is not that of the real message.
            uids.sort(key=lambda uid: copies[uid][0] != each.key)
        if uids:
            each.new_uid = uids[0]
            del copies[each.new_uid]
    _finish_copies(
        session, transfer, {e.uid: e.new_uid for e in suspects if e.new_uid and e.uid in originals}
    )


def _wait_until_steady(session: Session, folder: str) -> None:
    before = None
    for _ in range(10):
        if folder not in session.folders or before == (before := session.status(folder)):
            return
        time.sleep(PATIENCE_SECONDS)


def _originals(session: Session, transfer: Transfer, suspects: list[Sent]) -> dict[int, tuple[str, int]]:
    """The content of those that are still in the source, by their old UID."""
    source = transfer.server_source
    if source not in session.folders:
        return {}
    if session.select(source) != transfer.source_validity:
        # The old UIDs mean nothing now. Whatever is still there gets its new one.
        by_fingerprint = {found: uid for uid, found in session.fingerprints(session.uids_from(1)).items()}
        for each in suspects:
            each.uid = by_fingerprint.pop(each.fingerprint, 0)
    session.catch_up()
    return session.contents([each.uid for each in suspects if each.uid])


def _finish_copies(session: Session, transfer: Transfer, copies: dict[int, int]) -> None:
    """Removes the originals, but first gives the copies any flag that has been set on those since."""
    if not copies:
        return
    by_flags: dict[frozenset[str], list[int]] = {}
    for uid, flags in session.flags(copies).items():
        by_flags.setdefault(flags - {"\\Deleted"}, []).append(copies[uid])
    session.select(transfer.server_target)
    for flags, uids in by_flags.items():
        session.change_flags(uids, flags, ())
    session.select(transfer.server_source)
    session.remove_copied(copies)
