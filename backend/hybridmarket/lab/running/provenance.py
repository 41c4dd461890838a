"""What a result was made from, in a form that can be stored and compared."""

import hashlib
import json

import pandas as pd

from hybridmarket import __version__
from hybridmarket.data import Dataset
from hybridmarket.engine import ENGINE_VERSION


def version_with(engine_version: int) -> str:
    return f"{__version__}+engine.{engine_version}"


def engine_of(version: str) -> int:
    return int(version.rpartition("+engine.")[2])


VERSION = version_with(ENGINE_VERSION)


def data_hash(dataset: Dataset) -> str:
    """SHA-256 of all that bots can see: features, text, labels and groups. How the file was saved plays no part."""
    digest = hashlib.sha256(json.dumps(list(dataset.features.columns)).encode())
    digest.update(pd.util.hash_pandas_object(dataset.features, index=False).to_numpy().tobytes())
    if not dataset.texts.columns.empty:
        digest.update(pd.util.hash_pandas_object(dataset.texts, index=False).to_numpy().tobytes())
    digest.update((dataset.labels if dataset.roles.kind == "yes_no" else dataset.answers.astype("<f8")).tobytes())
    digest.update(b"" if dataset.groups is None else dataset.groups.astype("<i8").tobytes())
    return digest.hexdigest()
