"""Keeps an account's classifier in step with its folders."""

import hashlib
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from mailsort.classifier.classifier import Classifier
from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.examples import choose_examples
from mailsort.classifier.lessons import MAX_LESSONS
from mailsort.classifier.model import Model, train
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.tracking import update_ledger
from mailsort.mailbox.loading import forget_deleted_mail
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles
from mailsort.progress import Progress
from mailsort.store.answers import taught
from mailsort.store.choices import Renames
from mailsort.store.ledger import Placed, Position
from mailsort.store.models import Provenance, load_model, save_model

PLACING = (Standing.FOUND, Standing.FILED, Standing.MOVED)
TEACHING = (*PLACING, Standing.LEFT)
MAX_NEWER = 500
STALE_SHARE = 0.05
_MOVE_WEIGHT = 4
"""Towards the next training, a move by the user counts as so many other messages."""


class Training:
    """The stored model and what has happened since. The watcher keeps one, so that nothing loads twice."""

    def __init__(self) -> None:
        self._stored: tuple[Model, Provenance] | None = None
        self._stamp: object = None
        self._basis: object = None
        self.classifier: Classifier | None = None
        self.needed = False
        """Deciding must wait for a training: there is no model, or it lacks a destination."""
        self.stale = False
        """Enough has changed for a training to be worth its time."""
        self.current = False
        """A training would change nothing."""

    def refresh(self, account: FilingAccount, position: Position) -> None:
        """Call it after `update_ledger`. It never trains."""
        path, stamp = _model_file(account), None
        with suppress(FileNotFoundError):
            stamp = path.stat().st_ino, path.stat().st_mtime_ns
        if stamp != self._stamp:
            # Two models at once would double the watcher's memory.
            self.classifier = self._stored = self._basis = None
            self._stored, self._stamp = load_model(path), stamp
        choices = account.roles.ordinary, account.destinations(), taught(account.state)
        basis = stamp, position.token, account.ledger.latest(TEACHING), choices
        if self._stored is None or self._stored[1].token != position.token:
            self.classifier, self._basis = None, None
            self.needed = self.stale = any(map(account.ledger.holds, account.roles.ordinary))
            self.current = not self.needed
        elif basis != self._basis:
            self._take_in(account, *self._stored)
            self._basis = basis

    def retrain(self, account: FilingAccount, position: Position, progress: Progress) -> None:
        self.classifier = self._stored = self._stamp = None
        _train(account, position, progress)
        self.refresh(account, position)

    def _take_in(self, account: FilingAccount, model: Model, provenance: Provenance) -> None:
        renames, ledger = Renames(account.state), account.ledger
        model = replace(
            model, folders=[name and renames.follow(name, provenance.time) for name in model.folders]
        )
        newer = account.examples(ledger.placed(PLACING, provenance.revision, MAX_NEWER))
        lessons = _answered(account) + latest_moves(account)
        self.classifier = None
        self.classifier = Classifier(model, newer, lessons)
        unknown = [name for name in account.roles.ordinary if name not in model.folders]
        unknown = [name for name in unknown if account.ledger.holds(name, provenance.revision)]
        deleted = set(model.folders) - {None, *account.roles.ordinary}
        weight = sum(_MOVE_WEIGHT if each.standing == Standing.MOVED else 1 for each in newer)
        weight += len(ledger.placed([Standing.LEFT], provenance.revision, MAX_NEWER))
        enough = min(MAX_NEWER, max(_MOVE_WEIGHT, STALE_SHARE * len(model.keys)))
        self.needed = not account.destinations().keys().isdisjoint(unknown)
        self.stale = bool(unknown or deleted) or weight >= enough
        self.current = not (self.stale or weight)


def trained(mailbox: Mailbox, roles: Roles, progress: Progress, *, eager: bool = False) -> Classifier | None:
    """Updates the ledger, and trains if that is worth it or, for the `eager`, if anything has changed.

    Others can file mail while it trains.
    """
    with filing_lock(mailbox, progress) as state:
        position = update_ledger(FilingAccount(mailbox, state, roles), progress)
    with mailbox.state() as state:
        account, training = FilingAccount(mailbox, state, roles), Training()
        training.refresh(account, position)
        if training.stale or (eager and not training.current):
            training.retrain(account, position, progress)
    return training.classifier


def latest_moves(account: FilingAccount) -> list[Example]:
    """The user's own, oldest first."""
    return account.examples(account.ledger.placed([Standing.MOVED], limit=MAX_LESSONS))


def _answered(account: FilingAccount) -> list[Example]:
    """Inbox mail whose place the user has named in `teach`, as if they had moved it there."""
    renamed, places = account.roles.renamed, (None, *account.roles.ordinary)
    answers = {key: name and renamed.get(name, name) for key, name in taught(account.state).items()}
    waiting = [
        each
        for each in account.ledger.placed_by_key(key for key, name in answers.items() if name in places)
        if each.entry.folder == account.inbox and each.entry.standing != Standing.MOVED
    ]
    read = account.read_placed(waiting[:MAX_LESSONS])
    messages = sorted((message for _, _, message in read), key=lambda message: message.date)
    return [Example(message, answers[message.key], Standing.MOVED) for message in messages]


def _train(account: FilingAccount, position: Position, progress: Progress) -> None:
    """Trains on the ledger as of `position`. It needs no lock, as it only reads."""
    provenance = Provenance(position.token, position.revision, time.time())
    found = account.examples(_worth_learning(account, progress)) + _answered(account)
    known = list({example.message.key: example for example in found}.values())
    forget_deleted_mail(account.mailbox)
    if any(example.folder for example in known):
        save_model(_model_file(account), train(known, progress), provenance)
    else:
        _model_file(account).unlink(missing_ok=True)


def _worth_learning(account: FilingAccount, progress: Progress) -> list[Placed]:
    """Chosen without their words, as those of every message would take too much memory."""
    found: dict[str, Placed] = {}
    outlines = []
    for placed, _, message in account.read_placed(
        account.teaching(account.ledger.placed(TEACHING)), progress
    ):
        if found.setdefault(message.key, placed) is placed:
            outlines.append(
                account.example(placed, msgspec.structs.replace(message, words="", quoted_words=""))
            )
    return [found[outlines[at].message.key] for at in choose_examples(outlines)]


def _model_file(account: FilingAccount) -> Path:
    label = hashlib.sha256(account.inbox.encode()).hexdigest()[:12]
    return account.mailbox.cache_path.with_name(f"model-{label}.npz")
