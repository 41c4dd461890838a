"""Reading a large upload in a worker."""

from hybridmarket.datasets.schemas import UploadOptions
from hybridmarket.datasets.uploading import Upload, read_upload
from hybridmarket.jobs.offloading import Offloader
from hybridmarket.store import Database

LIGHTER = 16
"""A table is read in many steps, so it holds the interpreter only as long as JSON that is this many times smaller."""


def read_aside(offloader: Offloader, file: bytes, options: UploadOptions) -> Upload:
    return offloader.run(len(file) // LIGHTER, _read, file, options)


def _read(_: Database, file: bytes, options: UploadOptions) -> Upload:
    return read_upload(file, options)
