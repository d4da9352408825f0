"""How the user wants mail to be grouped. Light to import, as the command line checks against it."""

from typing import Literal, NamedTuple

METHODS = ("auto", "paper", "monothetic")
BASES = ("base1", "base2", "base3", "em", "single", "complete", "average", "centroid")
MAPPINGS = ("overlap", "purity", "rules")
Vote = Literal["unanimous", "majority", "weighted"]
VOTES: tuple[Vote, ...] = ("unanimous", "majority", "weighted")
COMPLETIONS = ("svm", "tsvm")
MAX_FOLDERS = 200


class Settings(NamedTuple):
    folders: int | None = None
    """How many new folders. None: as many as the mail suggests."""
    loss: float | None = None
    """The share that goes to the bin. None: the vote decides."""
    keep_misc: bool = False
    seed: int = 0
    method: str = "auto"
    bases: tuple[tuple[str, int | None], ...] = ()
    """Each member's method, and its own k if it has one."""
    mapping: str | None = None
    vote: Vote | None = None
    threshold: float | None = None
    completion: str | None = None
    parent: str | None = None
    """Where new folders go, as it was typed. None: inside the source."""
    one_level: bool = False
    dissolve: bool = False
    """Empty the source into the rest of the tree."""
    older_than: float | None = None
    since: float | None = None
    """Like `older_than`, in seconds since 1970."""

    @property
    def flat(self) -> bool:
        return self.one_level or not self.by_kind

    @property
    def by_kind(self) -> bool:
        """Whether machine-made mail is sorted apart, as it is not with `folders` or a published method."""
        return self.method == "auto" and not (self.folders or self.uses_parts)

    @property
    def uses_parts(self) -> bool:
        """Naming any part of an ensemble asks for the paper's, with that part changed."""
        return self.method == "paper" or any((self.bases, self.mapping, self.vote, self.completion))
