"""The evidence for a folder, in sentences."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, Sparse, dense
from mailsort.classifier.model import Model
from mailsort.classifier.traits import KINDS, traits_of
from mailsort.features.counts import Counts
from mailsort.reading.message import Message

_WORDS = 3
_TRAITS = 2
_WORDING = {
    "thread": "in its thread",
    "list": "on the list {0.list_id}",
    "sender": "from {0.sender}",
    "subject": "with this subject",
    "domain": "from its domain",
}


def reasons_for(
    model: Model, messages: Sequence[Message], counts: Counts, vectors: Sparse, labels: Labels
) -> list[str]:
    """For each message, what speaks for its label. It may be nothing."""
    history, traits = model.extractor.history, traits_of(messages)
    pasts = {kind: history.latest(traits, KINDS.index(kind)).tolist() for kind in _WORDING}
    words = _telling_words(model, counts, vectors, labels)
    found = []
    for row, (message, label) in enumerate(zip(messages, labels.tolist(), strict=True)):
        told = {
            kind: _record(past[row], label, _WORDING[kind].format(message)) for kind, past in pasts.items()
        }
        if pasts["sender"][row][0] != UNASSIGNED:
            del told["domain"]
        sentences = list(filter(None, told.values()))[:_TRAITS]
        if words[row]:
            sentences.append(f"Words that point there: {', '.join(words[row])}.")
        found.append(" ".join(sentences))
    return found


def _telling_words(model: Model, counts: Counts, vectors: Sparse, labels: Labels) -> list[list[str]]:
    lexicon, wanted = model.lexicon, set(filter(str.isalpha, counts.words))
    positions = {word: at for at, word in enumerate(lexicon.words) if word in wanted}
    terms = np.append(lexicon.terms, UNASSIGNED)[[positions.get(word, -1) for word in counts.words]]
    found: list[list[str]] = [[] for _ in labels]
    for label in np.unique(labels):
        weights = dense(model.extractor.svm.weights[:, [label]]).ravel()
        for row in np.flatnonzero(labels == label):
            cells = slice(*vectors.indptr[row : row + 2])
            columns = vectors.indices[cells]
            pulls = vectors.data[cells] * weights[columns] * (columns < lexicon.term_count)
            used = counts.text.indices[slice(*counts.text.indptr[row : row + 2])]
            spelling = dict(zip(terms[used].tolist(), used.tolist(), strict=True))
            best = [columns[at] for at in np.argsort(-pulls)[: 2 * _WORDS] if pulls[at] > 0]
            found[row] = [counts.words[spelling[term]] for term in best if term in spelling][:_WORDS]
    return found


def _record(past: list[int], label: int, which: str) -> str:
    known, agreeing = len(past) - past.count(UNASSIGNED), past.count(label)
    if 2 * agreeing <= known:
        return ""
    if known == 1:
        return f"The last message {which} went there."
    return f"{'The' if agreeing == known else f'{agreeing} of the'} last {known} messages {which} went there."
