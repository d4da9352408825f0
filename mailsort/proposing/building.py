"""Builds the first tree: the user's own folders, then those for machine-made mail, then the topics."""

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, cluster_count, number_values, relabel
from mailsort.clustering.result import Clustering
from mailsort.features.corpus import Corpus
from mailsort.naming.descriptions import Describer
from mailsort.naming.parents import parent_for
from mailsort.proposing.existing import Matches
from mailsort.proposing.folders import TOP, FolderTree
from mailsort.proposing.groups import MIN_FOLDER
from mailsort.proposing.naming import add_offered, offers_for
from mailsort.proposing.scope import Scope, is_inside
from mailsort.proposing.senders import SenderFolder, sender_folders
from mailsort.proposing.settings import Settings
from mailsort.reading.kinds import Kind

MOST_TOP_FOLDERS = 12
LIKELIER_THAN_NOT = 0.5
"""When a folder is dissolved, mail goes to another at this probability."""
SAME_TOPIC = 0.25
"""And a new cluster joins a folder that has this mean probability for its mail."""
SAME_PEOPLE = 0.6
"""A topic goes under a parent of the user's if so much of it is from people whose mail is kept there."""


class TreeBuilder:
    """Each step gives folders to some of the mail that has none yet. Arrays are by message."""

    def __init__(
        self, folders: FolderTree, scope: Scope, settings: Settings, corpus: Corpus, matches: Matches
    ) -> None:
        self.folders, self.describer = folders, Describer(corpus)
        self._scope, self._settings, self._corpus, self._matches = scope, settings, corpus, matches
        count = len(corpus.messages)
        self.labels = np.full(count, UNASSIGNED, np.int32)
        self.confidence, self.typicality = np.zeros(count), np.zeros(count)
        self.settled = np.full(count, UNASSIGNED, np.int32)
        self.votes: dict[str, Labels] = {}
        self._existing = {folder.existing: label for label, folder in enumerate(folders) if folder.exists}
        self._matched = np.array([self._existing[name] for name in matches.names], np.int32)
        self._attracting = {self._existing[name] for name in scope.among if name not in matches.unthemed}
        self._own_parents = self._parents_of_kinds()

    @property
    def room_at_top(self) -> int:
        folders = self.folders
        return MOST_TOP_FOLDERS - sum(not folders[label].exists for label in folders.children(folders.base))

    def add_matches(self, eligible: Mask) -> None:
        matches = self._matches
        sure = matches.sure | (self._settings.dissolve & (matches.probability >= LIKELIER_THAN_NOT))
        rows = np.flatnonzero(eligible & sure & (matches.labels != UNASSIGNED))
        self._settle(rows, self._matched[matches.labels[rows]], matches.probability[rows])

    def add_senders(self, eligible: Mask, new: Mask) -> None:
        """Lists and senders, under the parent of their kind. Only `new` mail is a reason for a folder."""
        rows = np.flatnonzero(eligible & (self.labels == UNASSIGNED))
        parents, small = dict(self._own_parents), list[Labels]()
        for group in sender_folders(self._corpus, rows, parents) if len(rows) else ():
            arrivals = np.count_nonzero(new[group.rows])
            if (label := self._existing_for(group, parents.get(group.kind))) is not None:
                if arrivals and (label in self._attracting or self._is_bare(label)):
                    self._settle(group.rows, label, 1)
            elif arrivals >= min(MIN_FOLDER, len(group.rows)):
                self._settle(group.rows, self._new_for(group, parents), 1)
            if not group.names and self.labels[group.rows[0]] != UNASSIGNED:
                small.append(group.rows)
        if small:
            # Small senders share their parent, but have nothing else in common.
            rows = np.concatenate(small)
            senders = (self._corpus.messages[row].sender.rpartition("@")[2] for row in rows.tolist())
            self.settled[rows] = len(self.folders) + number_values(senders)

    def add_topics(self, found: Clustering) -> None:
        """A cluster alone in its top-level group is a top-level folder. The others get a parent."""
        sure = np.where(found.confidence >= found.threshold, found.labels, UNASSIGNED)
        members = {
            cluster: np.flatnonzero((sure if (sure == cluster).any() else found.labels) == cluster)
            for cluster in range(cluster_count(found.labels))
        }
        targets, groups = np.full(len(members), UNASSIGNED), dict[int, list[int]]()
        for cluster, rows in members.items():
            if (label := self._folder_on_topic(rows)) is not None:
                targets[cluster] = label
            elif self._settings.flat:
                targets[cluster] = self._add_topic(rows, self.folders.base, found.terms.get(cluster))
            elif (parent := self._parent_of_people(rows)) is not None:
                targets[cluster] = self._add_topic(rows, parent)
            else:
                groups.setdefault(int(found.parents[cluster]), []).append(cluster)
        for clusters in groups.values():
            parent = self.folders.base
            if len(clusters) > 1:
                offers = self.describer.parent_names([members[cluster] for cluster in clusters])
                self.folders, parent = add_offered(self.folders, offers, parent)
            for cluster in clusters:
                targets[cluster] = self._add_topic(members[cluster], parent, found.terms.get(cluster))
        clustered = found.labels != UNASSIGNED
        self.labels[clustered] = targets[found.labels[clustered]]
        self.confidence[clustered], self.typicality[clustered] = (
            found.confidence[clustered],
            found.typicality[clustered],
        )
        self.votes = {member: relabel(votes, targets) for member, votes in found.votes.items()}

    def _settle(self, rows: Labels, labels: Labels | int, confidence: Floats | float) -> None:
        self.labels[rows] = self.settled[rows] = labels
        self.confidence[rows] = self.typicality[rows] = confidence

    def _parents_of_kinds(self) -> dict[Kind, int]:
        """The folders that the user already has for kinds of mail."""
        usable = [
            folder.existing
            for folder in self.folders
            if folder.exists and not folder.sealed and is_inside(folder.existing, self._scope.within)
            if folder.existing == self._scope.base or folder.existing not in self._scope.sources
        ]
        return {kind: self._existing[name] for kind in Kind if (name := parent_for(kind, usable))}

    def _existing_for(self, group: SenderFolder, parent: int | None) -> int | None:
        if parent is None or not group.names:
            return parent
        label = self.folders.child_named(parent, group.names[0])
        return label if label is not None and self.folders[label].exists else None

    def _new_for(self, group: SenderFolder, parents: dict[Kind, int]) -> int:
        """Adds the kind's parent to `parents` when it is first needed."""
        parent = self.folders.base
        if not (self._settings.flat and group.names):
            if group.kind not in parents:
                self.folders, parents[group.kind] = add_offered(self.folders, [group.parent], parent)
            parent = parents[group.kind]
        if not group.names:
            return parent
        self.folders, label = add_offered(self.folders, group.names, parent, apart=False)
        return label

    def _is_bare(self, label: int) -> bool:
        """Whether it is a level that is no folder yet, as `Lists` may be in `Lists/python`."""
        return not self.folders[label].closed and self.folders[label].existing not in self._scope.roles.paths

    def _add_topic(self, rows: Labels, parent: int, term: int | None = None) -> int:
        named_by_term = self.describer.names(rows, term) if term is not None else []
        offers = named_by_term or offers_for(self.folders, self.describer, rows, parent)
        self.folders, label = add_offered(self.folders, offers, parent)
        return label

    def _folder_on_topic(self, rows: Labels) -> int | None:
        """For the mail of a dissolved folder: the user's folder that a cluster would only duplicate."""
        if not self._settings.dissolve or not self._attracting:
            return None
        likeliest = relabel(self._matches.labels[rows], self._matched)
        masses = np.bincount(likeliest + 1, self._matches.probability[rows], len(self.folders) + 1)[1:]
        if masses.max() >= SAME_TOPIC * len(rows) and int(masses.argmax()) in self._attracting:
            return int(masses.argmax())
        name = self.describer.names(rows)[0].casefold()
        return next((at for at in sorted(self._attracting) if self.folders[at].name.casefold() == name), None)

    def _parent_of_people(self, rows: Labels) -> int | None:
        folders, kinds = self.folders, self._own_parents.values()
        parents = np.array([folders[label].parent for label in self._matched.tolist()], np.int32)
        parents[np.isin(parents, [TOP, folders.base])] = UNASSIGNED
        counts = np.bincount(relabel(self._matches.acquainted[rows], parents) + 1, minlength=2)[1:]
        parent = int(counts.argmax())
        if counts[parent] < SAME_PEOPLE * len(rows) or parent in kinds:
            return None
        folder = folders[parent]
        reserved = folder.sealed or folder.existing in (self._scope.roles.inbox, *self._scope.sources)
        return None if reserved or not is_inside(folder.existing, self._scope.within) else parent
