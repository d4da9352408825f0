"""The default ensemble on the paper's path: members, metamapping and vote."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, cluster_count, cluster_sizes, contingency
from mailsort.clustering.default.members import Documents, Member, Pieces, cut_into_pieces, fault, finish
from mailsort.clustering.default.merging import merge
from mailsort.clustering.default.space import Space
from mailsort.clustering.default.tuning import ClusteringTuning, Family
from mailsort.clustering.hierarchy import build_tree
from mailsort.clustering.kmeans import kmeans
from mailsort.clustering.metamapping import Metamapping, align, map_by_linkage, map_by_overlap
from mailsort.clustering.result import Clustering
from mailsort.clustering.voting import vote
from mailsort.progress import Progress

FEWEST_FOLDERS_ALLOWED = 8
MOST_FOLDERS = 40
TRIAL_MEMBERS = 4


@dataclass(frozen=True)
class Ensemble:
    """Clusters the `documents` that the `space` was built from."""

    space: Space
    documents: Documents
    seed: int
    tuning: ClusteringTuning
    pool: Executor

    def pieces(self, folders: int | None, progress: Progress) -> list[Pieces]:
        """The fine clusters of each member. There are enough for that many `folders`."""
        space, tuning, count = self.space, self.tuning, len(self.documents.sizes)
        members = min(max(tuning.member_documents // count, tuning.fewest_members), tuning.members)
        fine = min(count // tuning.smallest_piece + 2, 2 * folders + 14 if folders else tuning.pieces)
        fine = min(max(fine, folders or 1), count)
        topics, *embeddings = self.pool.map(space.smoothed, (2, *tuning.smoothings))

        def cut(member: int) -> Pieces:
            seed = self.seed * tuning.members + member
            own = embeddings[member % len(embeddings)]
            return cut_into_pieces(space, self.documents, own, topics, fine, seed, tuning)

        found: list[Pieces] = []
        progress("Clustering", 0, members)
        for each in self.pool.map(cut, range(members)):
            found.append(each)
            progress("Clustering", len(found), members)
        return found

    def into_tree(self, pieces: Sequence[Pieces], messages: float, most_parents: int) -> Clustering:
        """As many folders and parents as the members find, in a mailbox of so many `messages`."""
        tuning = self.tuning
        most = int(np.clip(tuning.folders_per_root * messages**0.5, FEWEST_FOLDERS_ALLOWED, MOST_FOLDERS))
        fewest_parents = max(2, int(tuning.parents_per_root * messages**0.5))

        def member(own: Pieces) -> Member:
            merges = merge(own.clusters, tuning.natural.cost)
            folders = merges.cut(1, most, tuning.folder_limit)
            parents = merges.cut(
                fewest_parents, min(most_parents, cluster_count(folders)), tuning.parent_limit
            )
            return finish(self.space, folders[own.labels], parents[own.labels], tuning.natural, tuning)

        members = list(self.pool.map(member, pieces))
        found = self.decide(members, partial(map_by_linkage, least=tuning.same_folder))
        coarse = [each.parents for each in members]
        return replace(found, parents=find_parents(found.labels, coarse, most_parents, tuning.same_parent))

    def into(self, k: int, pieces: Sequence[Pieces], families: Sequence[Family]) -> Clustering:
        """`k` folders, as far as the documents differ at all, by the family that fits them best."""

        def run(family: Family, some: Sequence[Pieces]) -> list[Member]:
            def member(own: Pieces) -> Member:
                folders = merge(own.clusters, family.cost).cut(k, k)[own.labels]
                return finish(self.space, folders, folders, family, self.tuning)

            return list(self.pool.map(member, some))

        trials = {family: run(family, pieces[:TRIAL_MEMBERS]) for family in families}
        best = min(
            trials, key=lambda each: fault(self.space, trials[each], self.tuning) + each.handicap / k**0.5
        )
        members = trials[best] + run(best, pieces[TRIAL_MEMBERS:])
        # The first member's clusters become the meta labels, so it should be one that has them all.
        members.sort(key=lambda each: -cluster_count(each.ballot.labels))
        found = self.decide(members, map_by_overlap)
        while cluster_count(found.labels) < k and (halves := self._halves(found.labels)):
            found = found.divided(*halves)
        return replace(found, threshold=min(self.tuning.threshold + 2 / k, self.tuning.strictest_threshold))

    def decide(self, members: Sequence[Member], mapping: Metamapping) -> Clustering:
        """Metamapping and a majority vote. The confidence is the members' mean belief in the winner."""
        aligned = align([member.ballot for member in members], mapping, self.documents.weights)
        labels = vote(aligned, "majority", loss=0).labels
        confidence = np.mean([(ballot.labels == labels) * ballot.confidence for ballot in aligned], axis=0)
        votes = {f"member {number}": ballot.labels for number, ballot in enumerate(aligned, 1)}
        won = cluster_sizes(labels, max(map(cluster_count, votes.values()))) > 0
        found = Clustering.of(labels, confidence, self.tuning.threshold, votes, self.space.topics)
        return found.relabelled(np.where(won, won.cumsum() - 1, UNASSIGNED))

    def _halves(self, labels: Labels) -> tuple[int, Labels] | None:
        """The largest cluster that 2-means can part, and the half of each of its documents."""
        for cluster in np.argsort(-cluster_sizes(labels), kind="stable").tolist():
            halves = np.maximum(kmeans(self.space.topics[labels == cluster], 2, self.seed).labels, 0)
            if halves.any() and not halves.all():
                return cluster, halves
        return None


def find_parents(labels: Labels, coarse: Sequence[Labels], most: int, least: float) -> Labels:
    """For each cluster, one of at `most` groups, by average linkage on the members' `coarse` labels.

    Beyond what that limit needs, clusters are joined if a share `least` of the members has them together.
    """
    profiles = np.hstack([contingency(labels, each) for each in coarse])
    tree = build_tree(profiles, cluster_sizes(labels))
    return tree.cut(min(most, 1 + sum(similarity < least for similarity in tree.similarities)))
