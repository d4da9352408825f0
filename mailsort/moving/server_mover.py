"""The second way to move mail: the server does it, and the syncer brings the result down."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from mailsort.mailbox.roles import roles_of
from mailsort.maildir.files import scan_mail, unique_part
from mailsort.maildir.folders import make_folder
from mailsort.maildir.move import COPY, DELETED, FLAGGED, GONE, Moves, Result
from mailsort.maildir.purposes import DISCARDED
from mailsort.maildir.syncers.syncer import IMAP_FLAGS, Obstacle, Synced, Syncer
from mailsort.moving.locating import Located, Locator, identify, reference
from mailsort.moving.look_ahead import Fingerprints, LookAhead
from mailsort.moving.lookup import finder_for
from mailsort.moving.movers import Mover, RunContext, UnusableFolderError
from mailsort.moving.plan import FILING, UNDO
from mailsort.moving.recovery import recover
from mailsort.moving.servers import Servers
from mailsort.moving.sync_setup import SyncSetup
from mailsort.moving.transit import send_flags
from mailsort.server.accounts import ServerAccount
from mailsort.server.failures import LOCAL_ADVICE, RefusedCommandError
from mailsort.server.session import Session
from mailsort.server.syncing import wait_until_idle
from mailsort.store import journal, transfers
from mailsort.store.journal import Batch
from mailsort.store.transfers import Sent, Transfer

LOOK_AHEAD_FROM = 2000
"""So many messages make a second connection, and running the password command again, worth while."""
_VIEWS = ("all", "flagged", "important")
_NOT_FOR_FILING = ("drafts", "junk", "sent", "trash")
_LOCAL_KEYWORD = "has a keyword that only this Maildir knows"
# The watcher sees new mail while the sync that brought it is still running.
_SYNC_SECONDS = 5


class ServerMover(Mover):
    def __init__(
        self, context: RunContext, setup: SyncSetup, account: ServerAccount, servers: Servers
    ) -> None:
        super().__init__(context, setup)
        self._account, self._syncer, self._servers = account, account.syncer, servers
        self._directory, self._carried = str(setup.path), {*IMAP_FLAGS, *account.syncer.keywords}
        self._locator: Locator | None = None
        self._look_ahead: LookAhead | None = None
        self._synced: Synced | None = None
        self._in_target: dict[str, dict[int, str]] = {}

    @property
    def _session(self) -> Session:
        return self._servers.sessions.of(self._account, self.context.state)

    def redirected(self, target: str) -> tuple[str, str]:
        """The route by the names under which the syncer has, or will have, the server's two folders."""
        tree, planned = self.context.tree, target
        if not tree.exists(target):
            target = tree.name_of(self._syncer.actual_folder(tree.path(target), self._session.namespace))
        elif self.context.run.kind == UNDO:
            target = self._renamed(target)
        source = self._renamed(self.setup.source)
        return (source, target) if source != target else (self.setup.source, planned)

    def _renamed(self, folder: str) -> str:
        """mbsync keeps the old folder after a rename on the server, and a rename keeps the UIDVALIDITY."""
        tree, name = self.context.tree, self._name(folder)
        if name is None or name in self._session.folders:
            return folder
        validity = self._syncer.synced(tree.path(folder), name).validity
        roles = roles_of(self.context.mailbox, folder)
        # Clients delete a folder by renaming it into the trash.
        kept = (each for each in roles.paths if roles.special.get(each) not in DISCARDED)
        same = [
            each
            for each in kept
            if self._syncer.is_set_to_sync(roles.paths[each]) and self._validity(each) == validity
        ]
        return same[0] if len(same) == 1 else folder

    def prepare(self, target: str) -> Obstacle | None:
        context, source = self.context, self.setup.source
        self.make_with_parents(target)
        if context.run.kind != FILING and self._account.identity not in self._servers.synced:
            self._servers.to_sync[self._account.identity] = self._account
            return self._unsynced(target)
        for folder in (source, target):
            if obstacle := self._trouble_with(folder, is_target=folder == target):
                return obstacle
        if target in journal.created_folders(context.state, context.run.id):
            # Behind a `nametrans`, it has no name until now.
            self._session.subscribe(self._name(target) or "")
        return None

    def busy_syncer(self, target: str) -> Syncer | None:
        folders = [self.setup.path, self.context.tree.path(target)]
        if self._synced is None:
            idle = wait_until_idle(self._syncer, folders, self.context.progress, _SYNC_SECONDS)
            return None if idle else self._syncer
        return self._syncer if self._syncer.is_running(folders) else None

    def move(self, batch: Batch, moves: Moves) -> Result:
        source, target = self._name(batch.source) or "", self._name(batch.target) or ""
        with self._whole_commands() as session:
            validity, next_uid, count = session.status(target)
            known = self._known_in_target(batch.target, target) if count else {}
            if session.select(source) != self._source_state().validity:
                raise RefusedCommandError(
                    f"The server has renumbered {batch.source}.", self._renumbered_advice()
                )
            located, skipped = self._source_locator().locate(moves, batch.since, self._fingerprints(batch))
            skipped |= {each.position: why for each in located if (why := self._hindrance(batch, each))}
            if copies := self._copies(target, known, located, moves):
                skipped |= dict.fromkeys(copies, COPY)
            located = [each for each in located if each.position not in skipped]
            session.select(source)
            changes = {e.uid: (e.synced_flags, e.flags) for e in located if e.synced_flags is not None}
            send_flags(session, self._syncer, changes)
            names = (batch.id, batch.source, batch.target, source, target)
            sent = [_sent(each, moves.keys[each.position]) for each in located]
            transfer = Transfer(*names, self._source_state().validity, validity, next_uid, sent)
            transfers.write(self.context.state, transfer, confirmed=False)
            self.context.state.commit()
            skipped |= self._send(session, transfer, hold_flagged=self.context.holds_flagged(batch))
        return Result(self._confirm(transfer), skipped)

    def arrived(self, batch: Batch, moves: Moves) -> dict[int, str]:
        transfer = transfers.unconfirmed(self.context.state, batch.id)
        if transfer is None:
            return {}
        with self._whole_commands() as session:
            path = self.context.tree.path(batch.target)
            synced = self._syncer.synced(path, transfer.server_target)
            files = Locator(session, finder_for(path, tuple), synced, self._syncer.uid_mark(path))
            recover(session, transfer, transfer.messages, answered=False, discarded=files.discarded())
        return self._confirm(transfer)

    @contextmanager
    def _whole_commands(self) -> Iterator[Session]:
        """Drops a connection that an exception may have left in the middle of an answer."""
        try:
            yield self._session
        except RefusedCommandError:
            raise
        except BaseException:
            self._locator = None
            self.context.finders.clear()
            self._servers.sessions.drop(self._account)
            raise

    def _send(self, session: Session, transfer: Transfer, *, hold_flagged: bool) -> dict[int, str]:
        """Sets each `new_uid`, and returns why the other messages stayed."""
        by_uid, unnamed = {each.uid: each for each in transfer.messages}, []
        skipped: dict[int, str] = {}
        for part in session.parts(by_uid):
            # MOVE has no guard of its own, so the flags are checked at the last moment.
            session.catch_up()
            free = session.search(part, "UNDELETED", *(["UNFLAGGED"] if hold_flagged else []))
            held = {uid: GONE for uid in part if uid not in free}
            for uid, flags in session.flags(held).items():
                held[uid] = DELETED if "\\Deleted" in flags else FLAGGED
            skipped |= {by_uid[uid].position: why for uid, why in held.items()}
            new_uids = session.move(sorted(free), transfer.server_target) if free else {}
            for uid in free:
                by_uid[uid].new_uid = new_uids.get(uid, 0)
            unnamed += [by_uid[uid] for uid in free - new_uids.keys()]
        if unnamed:
            recover(session, transfer, unnamed, answered=True)
        return skipped | {each.position: GONE for each in unnamed if not each.new_uid}

    def _confirm(self, transfer: Transfer) -> dict[int, str]:
        transfer.messages = sorted(
            (e for e in transfer.messages if e.new_uid), key=lambda each: each.position
        )
        if transfer.messages:
            transfers.write(self.context.state, transfer, confirmed=True)
        else:
            transfers.remove(self.context.state, transfer.batch)
        validity = transfer.target_validity
        return {
            each.position: reference(validity, each.new_uid, each.fingerprint) for each in transfer.messages
        }

    def _hindrance(self, batch: Batch, message: Located) -> str | None:
        """Why the local file rules the move out."""
        flags = message.flags
        if "T" in flags or ("F" in flags and self.context.holds_flagged(batch)):
            return DELETED if "T" in flags else FLAGGED
        if not self._carried.issuperset(flags):
            return _LOCAL_KEYWORD
        try:
            return (
                self._syncer.download_refusal(f"{self._directory}/{message.file}") if message.file else None
            )
        except FileNotFoundError:
            return None

    def _known_in_target(self, folder: str, name: str) -> dict[int, str]:
        """The fingerprints of what the target held before this run, as far as a copy could be among them."""
        kind = self.context.run.kind
        if folder not in self._in_target and kind != UNDO:
            # Filing knows of the copies that have been downloaded.
            synced = self._syncer.synced(self.context.tree.path(folder), name).pairs if kind == FILING else {}
            self._session.select(name)
            uids = self._session.uids_from(max((uid for uid, _ in synced.values()), default=0) + 1)
            self._in_target[folder] = self._session.fingerprints(self._session.search(uids, "UNDELETED"))
        return self._in_target.get(folder, {})

    def _copies(self, target: str, known: dict[int, str], located: list[Located], moves: Moves) -> list[int]:
        """The positions of the messages that `target` already has."""
        wanted = {each.fingerprint for each in located}
        if not (likely := [uid for uid, fingerprint in known.items() if fingerprint in wanted]):
            return []
        self._session.select(target)
        there = set(identify(self._session, likely, wanted).values())
        return [each.position for each in located if (each.fingerprint, moves.keys[each.position]) in there]

    def make(self, folder: str) -> None:
        """On the server first, so that the syncer has nothing to create."""
        tree, session = self.context.tree, self._session
        # Behind a `nametrans`, only OfflineIMAP knows what to call it.
        if name := self._name(folder):
            if name not in session.folders:
                session.create(name)
            session.subscribe(name)
        make_folder(tree.account(folder), tree.path(folder))

    def _trouble_with(self, folder: str, *, is_target: bool) -> Obstacle | None:
        """Why the syncer and the server do not agree on a folder, or why it must not be used."""
        path, name, kind = self.context.tree.path(folder), self._name(folder), self.context.run.kind
        use = self._session.folders.get(name or "")
        if not self._syncer.has_synced(path):
            return self._unsynced(folder)
        if name is None:
            reason, advice = "mailsort cannot tell what `nametrans` calls on the server", LOCAL_ADVICE
        elif use is None:
            reason = "The server no longer has"
            advice = "It was renamed or deleted there. `mailsort undo` cancels a plan that needs it."
            if kind == UNDO and not is_target:
                raise self._lost_source(name)
            if kind == UNDO:
                remedy = (
                    "" if any(scan_mail(path)) else f". Remove {path} too, and undo again to make it anew"
                )
                raise UnusableFolderError(f"the server no longer has {folder}{remedy}")
        elif use in _VIEWS or (is_target and use in _NOT_FOR_FILING and kind != UNDO):
            reason, advice = f"No mail moves to or from what the server marks as \\{use.title()}", ""
        elif (
            self._validity(folder)
            != (self._syncer.synced(path, name) if is_target else self._source_state()).validity
        ):
            reason, advice = "The server has renumbered", self._renumbered_advice()
            if kind == UNDO:
                # A pending undo could not be cancelled, and the syncer may never recover.
                raise UnusableFolderError(f"the server has renumbered {folder}. {advice} Then undo again")
        else:
            return None
        if kind == FILING and is_target:
            raise UnusableFolderError(f"{reason[0].lower()}{reason[1:]} {folder}")
        return Obstacle(reason, advice, (), True, (folder,))

    def _lost_source(self, name: str) -> UnusableFolderError:
        """The server has deleted it, unless it has it under a name that the syncer has yet to bring down."""
        session, validity = self._session, self._syncer.synced(self.setup.path, name).validity
        mirrored = set(map(self._name, self.context.tree.paths()))
        for other in session.folders.keys() - mirrored:
            if session.validity(other) == validity:
                return UnusableFolderError(f"the server now calls {name} {other}. Sync that, and undo again")
        return UnusableFolderError(f"{self.setup.source} has been deleted on the server", for_good=True)

    def _unsynced(self, folder: str) -> Obstacle:
        advice = f"Run {self._syncer.name} on all folders, and see why it leaves these out."
        return Obstacle(f"Waiting for {self._syncer.name} to sync", advice, folders=(folder,))

    def _renumbered_advice(self) -> str:
        return f"Its UIDVALIDITY has changed. Get {self._syncer.name} to sync it again, as its manual says."

    def _name(self, folder: str) -> str | None:
        session = self._session
        return self._syncer.server_name(self.context.tree.path(folder), session.namespace, session.folders)

    def _validity(self, folder: str) -> int | None:
        name = self._name(folder)
        return self._session.validity(name) if name and name in self._session.folders else None

    def _fingerprints(self, batch: Batch) -> Fingerprints:
        """Those that have been taken ahead. The first batch of a large run starts that for the others."""
        if self._look_ahead is None:
            state = self.context.state
            pending = journal.pending_batches(state, self.context.run.id)
            later = [each for each in pending if each.source == batch.source and each.id != batch.id]
            if sum(each.count for each in later) < LOOK_AHEAD_FROM:
                return Fingerprints()
            folder, validity = self._name(batch.source) or "", self._source_state().validity
            ahead = LookAhead(self._account.access, folder, validity, self._source_locator().read_ahead)
            self._look_ahead = self._servers.closing.enter_context(closing(ahead))
            for each in later:
                ahead.add(each.id, journal.read_columns(state, each.id)[1])
        return self._look_ahead.fingerprints(batch.id)

    def _source_state(self) -> Synced:
        if self._synced is None:
            self._synced = self._syncer.synced(self.setup.path, self._name(self.setup.source) or "")
        return self._synced

    def _source_locator(self) -> Locator:
        if self._locator is None:
            finder, mark = self.context.finder(self.setup.source), self._syncer.uid_mark(self.setup.path)
            self._locator = Locator(self._session, finder, self._source_state(), mark)
        return self._locator


def _sent(message: Located, key: str) -> Sent:
    unique = os.fsencode(unique_part(message.file[4:]))
    return Sent(message.position, key, message.fingerprint, message.uid, unique, message.flags)
