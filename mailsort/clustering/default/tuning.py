"""Every number of the default method that was chosen by measurement. `benchmarks/ablation.py` varies them."""

from typing import NamedTuple


class Cost(NamedTuple):
    """The weight of each term in the cost of merging two clusters: see `merging.Clusters.costs`."""

    size: float = 0
    vocabulary: float = 0
    text: float = 0
    people: float = 0
    topics: float = 0
    time: float = 0
    tightness: float = 0
    links: float = 0


class Evidence(NamedTuple):
    """How much each classifier counts when a member refines its clusters."""

    terms: float = 4
    """Naive Bayes, which favours clusters of like size."""
    topics: float = 0.3
    """A linear discriminant, which lets small clusters live beside large ones."""
    sizes: float = 1
    """The logarithm of a cluster's size."""
    neighbours: float = 0.4
    """The share of a document's beliefs that it takes from its neighbours."""


class Family(NamedTuple):
    """One way to turn fine clusters into folders."""

    cost: Cost
    evidence: Evidence
    handicap: float = 0
    """Added to its fault when families compete, divided by the square root of the number of clusters."""


class ClusteringTuning(NamedTuple):
    # The space
    terms: int = 150
    """A document keeps its heaviest."""
    neighbours: int = 30
    link_power: float = 1.25
    """Above 1, near neighbours count for more than their similarity says."""
    same_season: float = 3
    """A project has its time, so a link between mail of the same day gains this many times its weight."""
    season_days: float = 60
    """That gain falls by a factor of e over this time."""
    hub_damping: float = 0.5
    """A link is divided by this power of its ends' degrees, or circulars would join all topics."""
    topics: int = 48

    # The members
    members: int = 12
    fewest_members: int = 6
    member_documents: int = 50_000
    """Members times documents. Beyond this there are fewer members, as they agree more on much mail."""
    smoothings: tuple[int, ...] = (3, 6)
    """How often topics are averaged over neighbours. Members take these in turn."""
    pieces: int = 50
    """The fine clusters that a member starts from."""
    smallest_piece: int = 6
    """In documents, on average."""
    piece_rounds: int = 2
    folder_rounds: int = 2
    """Of expectation maximisation, before merging and after."""
    natural: Family = Family(Cost(1.4, 4.2, 2.4, 1.3, 0.4, 0.6, 4.1, 0.45), Evidence())
    rivals: tuple[Family, ...] = (
        Family(Cost(size=1, vocabulary=1, people=2), Evidence(sizes=0), handicap=-1),
        Family(Cost(size=1, vocabulary=1.5, topics=1, links=2.3), Evidence(terms=0)),
    )
    """For topics of like size, and of very unlike size. They compete when the number of folders is given."""
    disagreement: float = 0.75
    """How much it adds to a family's fault that its members differ."""

    # The shape of the tree
    folder_limit: float = -8.4
    parent_limit: float = -6.2
    """Merging stops at these costs. Higher limits give fewer folders."""
    folders_per_root: float = 0.9
    """There are at most this many folders times the square root of the number of messages."""
    parents_per_root: float = 0.05
    """And at least this many parents, as far as there is room, so that much mail is spread over many."""
    large_messages: int = 1500
    large_share: float = 0.06
    """A cluster beyond both is clustered again."""
    dividing_members: int = 3

    # The consensus
    same_folder: float = 0.5
    same_parent: float = 0.5
    """Clusters are joined if about this share of the members puts their mail together."""
    threshold: float = 0.4
    """Less confidence means the bin."""
    strictest_threshold: float = 0.7
    """Among a few clusters that were asked for, chance alone gives much of the vote, so more is needed."""
    stranger: float = 0.5
    """A document with less than this share of its cluster's closeness is there for want of a better place."""
    theme_fit: float = 1.0
    """A cluster has a theme if its documents predict each other's terms with these log odds."""
    theme_likeness: float = 0.2
    """Or if they have this mean cosine."""
    theme_links: float = 0.5
    """Or if this share of their links stays inside, beyond chance."""


TUNING = ClusteringTuning()
