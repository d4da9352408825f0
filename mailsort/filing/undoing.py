"""Where front ends start an undo, as it takes filing's ledger to find a folder that was renamed elsewhere."""

from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.tracking import update_ledger
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.moving.undo import UndoPreview, preview_undos
from mailsort.progress import Progress, silently
from mailsort.store.choices import Renames
from mailsort.store.reversals import open_batches


def undo_previews(
    mailbox: Mailbox,
    run: int | None = None,
    folder: str | None = None,
    since: float | None = None,
    progress: Progress = silently,
) -> list[UndoPreview]:
    """`preview_undos`, after looking for each folder that got mail and is gone."""
    tree = mailbox.tree
    with mailbox.state() as state:
        follow = Renames(state).follow
        targets = {follow(target, when) for _, _, target, when in open_batches(state)}
    for missing in {tree.account(name).name: name for name in targets - tree.paths().keys()}.values():
        with filing_lock(mailbox, progress) as state:
            update_ledger(FilingAccount(mailbox, state, roles_of(mailbox, missing)), progress)
    return preview_undos(mailbox, run, folder, since)
