"""A trained model as a file of plain arrays. It lies beside the cache, and may be deleted like it."""

import os
import tempfile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import msgspec
import numpy as np
from scipy.sparse import csr_array

from mailsort.classifier.calibration import Judge
from mailsort.classifier.evidence import SIGNS, Witnesses
from mailsort.classifier.model import Model
from mailsort.classifier.svm import Planes
from mailsort.classifier.traits import History
from mailsort.features.lexicon import Lexicon

VERSION = 1
"""Raise it whenever the same arrays would mean something else."""
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class Provenance(msgspec.Struct, frozen=True):
    """What the ledger held when a model was trained."""

    token: str
    revision: int
    time: float


class _Texts(msgspec.Struct):
    version: int
    signs: tuple[str, ...]
    provenance: Provenance
    folders: list[str | None]
    lexicon: dict[str, Any]
    """Those of its fields that are not arrays."""


def save_model(path: Path, model: Model, provenance: Provenance) -> None:
    witnesses, fields = model.witnesses, vars(model.lexicon)
    lexicon = {name: fields[name] for name in Lexicon.__dataclass_fields__}
    arrays: dict[str, Any] = {name: value for name, value in lexicon.items() if isinstance(value, np.ndarray)}
    others = {name: value for name, value in lexicon.items() if name not in arrays}
    texts = msgspec.msgpack.encode(_Texts(VERSION, SIGNS, provenance, model.folders, others))
    arrays |= {"texts": np.frombuffer(texts, np.uint8), "keys": model.keys, "biases": witnesses.planes.biases}
    arrays |= {
        "traits": witnesses.history.traits,
        "labels": witnesses.history.labels,
        **model.judge._asdict(),
    }
    for name, matrix in (("planes", witnesses.planes.weights), ("index", witnesses.index)):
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
            if (texts.version, texts.signs) != (VERSION, SIGNS):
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
    planes, history = Planes(sparse("planes"), arrays["biases"]), History(arrays["traits"], arrays["labels"])
    judge = Judge(*(arrays[name] for name in Judge._fields))
    return Model(texts.folders, lexicon, Witnesses(planes, sparse("index"), history), judge, arrays["keys"])
