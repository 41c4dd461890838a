"""Model files: a zip of `model.json` and `arrays.bin`. Loading runs nothing from the file and trusts none of it."""

import io
import json
import math
import zipfile
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from hybridmarket.bots.arrays import Shape, require, require_array
from hybridmarket.bots.ellipsoids.population import Ellipsoids
from hybridmarket.bots.encoding.encoder import Encoder
from hybridmarket.bots.ensemble.population import Ensemble, NumberEnsemble, Species
from hybridmarket.bots.ensemble.scale import Scale
from hybridmarket.bots.ensemble.spread import Spread
from hybridmarket.bots.explaining.cases import Cases
from hybridmarket.bots.explaining.profile import Profile
from hybridmarket.bots.fingerprints import Fingerprints
from hybridmarket.bots.model import Model, model_of
from hybridmarket.bots.outcomes import Options, Outcomes, Range, YesNo
from hybridmarket.bots.species.boosting import Boosted
from hybridmarket.bots.species.forest import Forest
from hybridmarket.bots.species.kernel import Kernel
from hybridmarket.bots.species.linear import Linear
from hybridmarket.bots.species.network import Network
from hybridmarket.bots.species.outside import Echo
from hybridmarket.bots.species.trees import Trees
from hybridmarket.bots.stored_arrays import Arrays, Blob
from hybridmarket.bots.text.pretrained import SentenceEncoder
from hybridmarket.bots.text.readings import Reader, Reading
from hybridmarket.bots.text.sentences import SentenceReader
from hybridmarket.bots.text.words import WordReader
from hybridmarket.engine import MICROS, MarketSettings, StoredSettings
from hybridmarket.errors import Refusal

VERSION = 2
_BOT_KINDS: dict[str, type[Linear | Trees | Network | Kernel | Echo]] = {
    "linear": Linear,
    "boosted": Boosted,
    "network": Network,
    "forest": Forest,
    "trees": Trees,
    "kernel": Kernel,
    "echo": Echo,
}


class _Stored(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class _Species(_Stored):
    name: str
    kind: str
    money: float = Field(ge=1e-12, le=1)
    slope: float
    shift: float | list[float]
    bots: list[Arrays] = Field(min_length=1, max_length=100)


class _Reading(_Stored):
    column: str
    encoder: SentenceEncoder | None
    """None for a reader of words."""
    arrays: Arrays


class _Contents(_Stored):
    version: int
    settings: StoredSettings
    rows: NonNegativeInt
    seed: NonNegativeInt
    encoder: Encoder
    cases: Arrays | None
    profile: Arrays | None = None
    """Version 1 has none, but always has the cases that it is made from."""
    population: Annotated[list[_Species], Field(min_length=1, max_length=1000)] | Arrays
    outcomes: Outcomes = YesNo()
    scale: Scale | None = None
    spread: Arrays | None = None
    readings: list[_Reading] = Field([], max_length=1000)
    fingerprints: Arrays | None = None


def save(model: object, path: str | Path, *, training_rows: bool = False) -> None:
    """Write a trained model, or a fitted estimator's, to the file that `hybridmarket predict` reads.

    With `training_rows` the file also holds up to 5,000 of them, so that explanations can name similar cases.
    """
    Path(path).write_bytes(dump_model(model_of(model), training_rows=training_rows))


def load(path: str | Path, *, sentence_encoder: str | Path | None = None) -> Model:
    """The model in a file that `save` or `hybridmarket train` wrote. Its `predict` gives probabilities.

    `sentence_encoder` is the name or folder of the model's encoder, if that is no longer where training found it.
    """
    model = load_model(Path(path).read_bytes())
    return model.with_sentence_encoder(sentence_encoder) if sentence_encoder else model


def dump_model(model: Model, *, training_rows: bool = False) -> bytes:
    blob = Blob()
    store = blob.store

    def store_species(species: Species) -> _Species:
        kinds = [kind for kind, holder in _BOT_KINDS.items() if holder is type(species.bots[0])]
        if not kinds:
            raise Refusal("own_species", f"A model file holds no code, so it cannot hold {species.name!r}.")
        return _Species(**vars(species) | {"kind": kinds[0], "bots": [store(bot) for bot in species.bots]})

    population = model.population
    contents = _Contents(
        version=VERSION,
        settings=model.settings,
        rows=model.rows,
        seed=model.seed,
        encoder=model.encoder,
        cases=store(model.cases) if training_rows and model.cases else None,
        profile=store(model.profile),
        population=list(map(store_species, population.species))
        if isinstance(population, Ensemble)
        else store(population),
        outcomes=model.outcomes,
        scale=population.scale if isinstance(population, NumberEnsemble) else None,
        spread=store(population.spread) if isinstance(population, NumberEnsemble) else None,
        readings=[
            _Reading(column=each.column, encoder=getattr(each.reader, "encoder", None), arrays=store(each.reader))
            for each in model.readings
        ],
        fingerprints=store(model.fingerprints) if model.fingerprints else None,
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        # A ZipInfo has a fixed date, so that the same model gives the same bytes.
        archive.writestr(zipfile.ZipInfo("model.json"), contents.model_dump_json())
        archive.writestr(zipfile.ZipInfo("arrays.bin"), blob.getvalue())
    return file.getvalue()


def load_model(data: bytes) -> Model:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # Only plain entries are read, so a small file cannot unpack to a large one.
            require(all(entry.compress_type == zipfile.ZIP_STORED for entry in archive.infolist()), "compressed")
            described, blob = json.loads(archive.read("model.json")), archive.read("arrays.bin")
        version = int(described["version"])
    except (zipfile.BadZipFile, ArithmeticError, EOFError, KeyError, RuntimeError, TypeError, ValueError):
        raise Refusal("bad_model", "This is not a model file, or it is damaged; `train` writes one.") from None
    if not 1 <= version <= VERSION:
        raise Refusal("model_version", f"The model file is of version {version}; this release reads 1 to {VERSION}.")
    try:
        return _model_of(_Contents.model_validate(described), Blob(blob))
    except ValidationError as error:
        fault = f"{'.'.join(map(str, error.errors()[0]['loc'][:3]))} is not valid"
    except (OverflowError, ValueError) as error:
        fault = str(error).rstrip(".")
    raise Refusal("bad_model", f"The model file is damaged: {fault}.")


def _model_of(contents: _Contents, blob: Blob) -> Model:
    encoder, outcomes = contents.encoder, contents.outcomes
    shape = (len(outcomes.names),) if isinstance(outcomes, Options) else ()
    width = len(encoder.owners) + len(contents.readings) * math.prod(shape)
    require(width, "it has no features")
    require(isinstance(outcomes, YesNo) or not contents.settings.stepwise, "its market knows only yes or no")
    _check_settings(contents.settings)

    cases = None
    if contents.cases is not None:
        cases = blob.fetch(Cases, contents.cases)
        cases.check(encoder)
    if cases and contents.version == 1:
        profile = Profile.of(encoder, cases)
    else:
        profile = blob.fetch(Profile, contents.profile or {})
        profile.check(encoder)

    population: Ensemble | Ellipsoids
    if not isinstance(contents.population, list):
        require(isinstance(outcomes, YesNo) and not contents.readings, "ellipsoids know only yes or no")
        population = _checked_ellipsoids(blob.fetch(Ellipsoids, contents.population), width)
    else:
        population = Ensemble([_species_of(each, blob, width, shape) for each in contents.population])
        if isinstance(outcomes, Range):
            if contents.scale is None:
                raise ValueError("its number has no scale")
            spread = blob.fetch(Spread, contents.spread or {})
            spread.check(width, shape)
            population = NumberEnsemble(population.species, contents.scale, spread, outcomes.edges[1:-1])

    readings = [Reading(each.column, _reader_of(each, blob, math.prod(shape))) for each in contents.readings]
    require(not encoder.kinds.keys() & {each.column for each in readings}, "a column is read in two ways")
    fingerprints: Fingerprints | None
    if contents.fingerprints is not None:
        fingerprints = blob.fetch(Fingerprints, contents.fingerprints)
        fingerprints.check(contents.rows)
    else:
        fingerprints = Fingerprints.of(cases.cells, pd.DataFrame()) if cases else None
    settings, rows, seed = contents.settings, contents.rows, contents.seed
    return Model(settings, encoder, population, profile, cases, rows, seed, outcomes, readings, fingerprints)


def _check_settings(settings: MarketSettings) -> None:
    """Stored settings need not be within today's limits, but a market must be able to count with them."""
    require(settings.depth() >= 1, "its market has no depth")
    for amount in (settings.duration_seconds, settings.cash, settings.depth()):
        require(1 <= amount * MICROS < 2**63, "a setting is out of range")


def _species_of(stored: _Species, blob: Blob, width: int, shape: Shape) -> Species:
    require(stored.kind in _BOT_KINDS, "a bot is of an unknown kind")
    require(np.shape(stored.shift) == shape, "a species has the wrong shifts")
    bots = [blob.fetch(_BOT_KINDS[stored.kind], arrays) for arrays in stored.bots]
    for bot in bots:
        bot.check(width, shape)
    return Species(stored.name, [*bots], stored.money, stored.slope, stored.shift)


def _reader_of(stored: _Reading, blob: Blob, scores: int) -> Reader:
    reader: Reader
    if stored.encoder:
        reader = blob.fetch(SentenceReader, stored.arrays, encoder=stored.encoder)
    else:
        reader = blob.fetch(WordReader, stored.arrays)
    reader.check(scores)
    return reader


def _checked_ellipsoids(bots: Ellipsoids, width: int) -> Ellipsoids:
    for array in vars(bots).values():
        require_array(array, np.float32, *array.shape)
    require_array(bots.centres, np.float32, None, width)
    require(bots.radii.size and (bots.radii > 0).all(), "a radius is not valid")
    require(np.isin(bots.labels, (0, 1)).all(), "a bot has no side")
    return bots
