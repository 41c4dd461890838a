"""Writing an export, in memory that does not grow with the study."""

import hashlib
import platform
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import IO, TypeVar

from sqlalchemy import Connection

from hybridmarket import __version__
from hybridmarket.data import csv_chunks
from hybridmarket.studies.export.contents import Contents
from hybridmarket.studies.export.layout import REGISTERED, TABLES, FileRecord, Manifest, registration_hash
from hybridmarket.studies.export.snapshot import Lines
from hybridmarket.studies.study import Study

_Row = TypeVar("_Row")
_LINES_AT_ONCE = 2_000


def write_export(connection: Connection, study: Study, out: IO[bytes], *, free_text: bool) -> None:
    contents = Contents(connection, study, free_text=free_text)
    files = {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in [*TABLES, "openings.jsonl", "settings.json"]:
            with archive.open(name, "w", force_zip64=True) as member:
                files[name] = _write_file(contents, name, member.write)
        manifest = Manifest(
            version=contents.version,
            hybridmarket_version=__version__,
            engine_version=study.engine_version,
            platform=f"{platform.system()} {platform.machine()}",
            free_text=free_text,
            registration_sha256=registration_hash(files, contents.version),
            files=files,
        )
        archive.writestr("manifest.json", manifest.model_dump_json(indent=2))


def hash_to_register(connection: Connection, study: Study) -> str:
    contents = Contents(connection, study, free_text=False)
    files = {name: _write_file(contents, name, len) for name in REGISTERED[contents.version]}
    return registration_hash(files, contents.version)


def _write_file(contents: Contents, name: str, write: Callable[[bytes], object]) -> FileRecord:
    rows = 0

    def counted(source: Iterable[_Row]) -> Iterator[_Row]:
        nonlocal rows
        for row in source:
            rows += 1
            yield row

    source, header = getattr(contents, name.partition(".")[0])(), list(TABLES.get(name, ()))
    if isinstance(source, Lines):
        chunks: Iterable[bytes] = chain(csv_chunks(header, []), _joined(counted(source.lines)))
    else:
        chunks = csv_chunks(header, counted(source)) if header else counted(source)
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        write(chunk)
    return FileRecord(rows=rows, sha256=digest.hexdigest())


def _joined(lines: Iterator[str]) -> Iterator[bytes]:
    while some := list(islice(lines, _LINES_AT_ONCE)):
        yield "\r\n".join([*some, ""]).encode()
