"""A trained model as a file of plain arrays. It lies beside the cache, and may be deleted like it."""

import os
import tempfile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np
from scipy.sparse import csr_array

from mailsort.classifier.features import FEATURES, FeatureExtractor
from mailsort.classifier.model import Model
from mailsort.classifier.reliability import TrackRecord
from mailsort.classifier.svm import SvmWeights
from mailsort.classifier.traits import History
from mailsort.features.lexicon import Lexicon

VERSION = 4
"""Raise it whenever the same arrays would mean something else."""
_MODEL_ARRAYS = ("themed", "weights", "keys")
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class Provenance(msgspec.Struct, frozen=True):
    """What the ledger held when a model was trained."""

    token: str
    revision: int
    time: float


class _Texts(msgspec.Struct):
    version: int
    features: tuple[str, ...]
    provenance: Provenance
    folders: list[str | None]
    lexicon: dict[str, Any]
    """Those of its fields that are not arrays."""


def save_model(path: Path, model: Model, provenance: Provenance) -> None:
    extractor, fields = model.extractor, vars(model.lexicon)
    lexicon = {name: fields[name] for name in Lexicon.__dataclass_fields__}
    arrays: dict[str, Any] = {name: value for name, value in lexicon.items() if isinstance(value, np.ndarray)}
    others = {name: value for name, value in lexicon.items() if name not in arrays}
    texts = msgspec.msgpack.encode(_Texts(VERSION, FEATURES, provenance, model.folders, others))
    arrays |= {"texts": np.frombuffer(texts, np.uint8), "biases": extractor.svm.biases}
    arrays |= {name: getattr(model, name) for name in _MODEL_ARRAYS} | model.record._asdict()
    arrays |= {name: getattr(extractor.history, name) for name in History.__dataclass_fields__}
    for name, matrix in (("svm", extractor.svm.weights), ("index", extractor.index)):
        arrays |= {f"{name}_{part}": getattr(matrix, part) for part in _SPARSE_PARTS}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        descriptor, draft = tempfile.mkstemp(dir=scratch)
        with open(descriptor, "wb") as file:
            np.savez(file, **arrays)
        os.replace(draft, path)


def load_model(path: Path) -> tuple[Model, Provenance] | None:
    """None if the file is missing, damaged or of another version."""
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            texts = msgspec.msgpack.decode(arrays["texts"].tobytes(), type=_Texts)
            if (texts.version, texts.features) != (VERSION, FEATURES):
                return None
            return _assemble(texts, dict(arrays)), texts.provenance
    except (OSError, EOFError, BadZipFile, KeyError, ValueError, msgspec.DecodeError):
        return None


def _assemble(texts: _Texts, arrays: dict[str, Any]) -> Model:
    def sparse(name: str) -> csr_array:
        data, indices, starts, shape = (arrays[f"{name}_{part}"] for part in _SPARSE_PARTS)
        return csr_array((data, indices, starts), shape=tuple(shape))

    fields = arrays | texts.lexicon
    lexicon = Lexicon(**{name: fields[name] for name in Lexicon.__dataclass_fields__})
    history = History(*(arrays[name] for name in History.__dataclass_fields__))
    extractor = FeatureExtractor(SvmWeights(sparse("svm"), arrays["biases"]), sparse("index"), history)
    record = TrackRecord(*(arrays[name] for name in TrackRecord._fields))
    own = {name: arrays[name] for name in _MODEL_ARRAYS}
    return Model(folders=texts.folders, lexicon=lexicon, extractor=extractor, record=record, **own)
