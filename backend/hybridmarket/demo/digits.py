"""Scans of handwritten digits, and bots that have seen only a few of them."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from PIL import Image, ImageOps

from hybridmarket import data
from hybridmarket.datasets.schemas import UploadOptions
from hybridmarket.datasets.uploading import read_upload, store_upload
from hybridmarket.models import stored as models
from hybridmarket.models.training import fit
from hybridmarket.store import Database
from hybridmarket.studies.items.pictures import to_webp

TRAINING_ROWS = 40
PIXELS = [f"ink at row {row} column {column}" for row in range(1, 9) for column in range(1, 9)]


def train(database: Database) -> str:
    from sklearn.datasets import load_digits

    ink, digit = load_digits(return_X_y=True)
    file = pd.DataFrame(ink.astype(int), columns=PIXELS).assign(digit=digit, odd=digit % 2).to_csv(index=False).encode()
    upload = read_upload(file, UploadOptions(label="odd", features=",".join(PIXELS)))
    hold_out = upload.preview.rows - TRAINING_ROWS
    trained = fit(upload.table, preset="balanced", seed=0, hold_out=hold_out)
    with database.write() as connection:
        dataset_id = store_upload(connection, "Handwritten digits (Alpaydin and Kaynak, UCI)", upload)
        name = f"Odd digits, from {TRAINING_ROWS} examples"
        return models.add_trained_model(
            connection, dataset_id, name, preset="balanced", seed=0, hold_out=hold_out, **trained
        )


def legible(digits: data.Dataset) -> data.Dataset:
    """The half of each digit's scans that look most like its average. At 8 × 8, some others are blots."""
    ink, digit = digits.frame[PIXELS], digits.frame["digit"]
    distance = ((ink - ink.groupby(digit).transform("mean")) ** 2).sum(axis=1)
    return digits.take(distance <= distance.groupby(digit).transform("median"))


def digit_picture(ink: NDArray[np.float64]) -> bytes:
    """An 8 × 8 scan with levels from 0 to 16, enlarged to read as a pen stroke."""
    scan = Image.fromarray(np.pad(ink.reshape(8, 8) / 16, 2).astype(np.float32))
    smooth = np.asarray(scan.resize((360, 360), Image.Resampling.BICUBIC))
    stroke = Image.fromarray((255 * np.clip((smooth - 0.25) / 0.7, 0, 1)).astype(np.uint8))
    return to_webp(ImageOps.colorize(stroke, black="#fbf8f1", white="#1d2440"))
