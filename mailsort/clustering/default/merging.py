"""Joins fine clusters into folders, by greedy agglomeration under a weighted sum of dissimilarities."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, cluster_sizes, dense, membership, normalise_rows, ratio
from mailsort.clustering.default.space import Space
from mailsort.clustering.default.tuning import Cost
from mailsort.clustering.hierarchy import cheapest_pairs

SAME_TIME_DAYS = 42
"""The width of the bell curve by which two dates are alike."""


class Clusters(NamedTuple):
    """Sums over the documents of k clusters, so that merging two only adds their rows and columns."""

    shares: Floats
    products: Floats
    """6 x k x k: dot products of vocabularies, texts, people, topics and times, and then the links."""

    @classmethod
    def of(cls, space: Space, labels: Labels, weights: Floats, topics: Floats, days: Floats) -> "Clusters":
        members = membership(labels, weights=weights / weights.sum())
        shares = cluster_sizes(labels, weights=weights / weights.sum())
        terms = dense(members @ space.terms)
        # The cosine of these roots is the Bhattacharyya coefficient of two distributions of terms.
        roots = np.sqrt(normalise_rows(terms, 1)) * shares[:, None].astype(np.float32)
        sums = (roots, terms[:, : space.people], terms[:, space.people :], members @ topics)
        months, month_of = np.unique(days // 30 * 30, return_inverse=True)
        times = csr_array(members @ membership(month_of).T)
        alike = np.exp(-((np.subtract.outer(months, months) / SAME_TIME_DAYS) ** 2) / 2)
        products = [*(each @ each.T for each in sums), times @ alike @ times.T, space.links_between(labels)]
        return cls(shares, np.stack(products, dtype=np.float64))

    def costs(self, weights: Cost) -> Floats:
        """k x k: the cost of merging each pair."""
        shares, links = self.shares + 1e-9, self.products[-1]
        lengths = np.sqrt(np.diagonal(self.products[:-1], axis1=1, axis2=2)) + 1e-12
        vocabulary, text, people, topics, time = self.products[:-1] / (lengths[..., None] * lengths[:, None])
        # 1 for a cluster whose documents all have the same topics.
        tightness = np.log(lengths[3] / shares + 1e-3)
        # The links between two clusters, over what chance would give if they were one.
        first, second = links.diagonal()[:, None] + links, links.diagonal() + links
        lift = ratio(links * (first + second), first * second)
        return np.asarray(
            weights.size * np.log(np.outer(shares, shares) / np.add.outer(shares, shares))
            + weights.vocabulary * np.log(1.02 - vocabulary)
            - weights.text * text
            - weights.people * people
            + weights.topics * np.log(1.02 - topics)
            - weights.time * time
            - weights.tightness * np.add.outer(tightness, tightness) / 2
            - weights.links * np.log(lift + 0.01)
        )


class Merges(NamedTuple):
    groups: Labels
    """k x k: row `i` gives each cluster's group after `i` merges."""
    costs: Floats
    """The highest cost so far, at each merge."""

    def cut(self, fewest: int, most: int, limit: float = 0) -> Labels:
        """Each cluster's group, once `most` are left and the next merge would cost more than the `limit`."""
        count = int(np.clip(len(self.groups) - np.count_nonzero(self.costs < limit), min(fewest, most), most))
        return np.unique(self.groups[max(len(self.groups) - count, 0)], return_inverse=True)[1]


def merge(clusters: Clusters, weights: Cost) -> Merges:
    """Merges the cheapest pair until one cluster is left."""
    clusters = Clusters(clusters.shares.copy(), clusters.products.copy())
    groups, costs = [np.arange(len(clusters.shares))], []
    for kept, gone, cost in cheapest_pairs(len(clusters.shares), lambda: clusters.costs(weights)):
        clusters.shares[kept] += clusters.shares[gone]
        clusters.products[:, kept] += clusters.products[:, gone]
        clusters.products[:, :, kept] += clusters.products[:, :, gone]
        groups.append(np.where(groups[-1] == gone, kept, groups[-1]))
        costs.append(cost)
    return Merges(np.stack(groups), np.maximum.accumulate(np.array(costs)))
