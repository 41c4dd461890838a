"""Users' tables: reading them, the roles of their columns, and the catalogue of public data sets."""

from hybridmarket.data import catalogue, limits
from hybridmarket.data.beliefs import read_beliefs
from hybridmarket.data.columns.choosing import select_features
from hybridmarket.data.columns.features import FeatureKind, conform, records, schema_of
from hybridmarket.data.columns.ids import read_ids
from hybridmarket.data.columns.labels import UNKNOWN, LabelKind, guess_label
from hybridmarket.data.columns.roles import Column, Role, Roles
from hybridmarket.data.dataset import Dataset, dataset_of
from hybridmarket.data.loading import load_dataset
from hybridmarket.data.opening import Source, open_table
from hybridmarket.data.reading.reader import read_table
from hybridmarket.data.words import find_column, yes_no
from hybridmarket.data.writing import csv_chunks, csv_text, spreadsheet_csv

__all__ = [
    "UNKNOWN",
    "Column",
    "Dataset",
    "FeatureKind",
    "LabelKind",
    "Role",
    "Roles",
    "Source",
    "catalogue",
    "conform",
    "csv_chunks",
    "csv_text",
    "dataset_of",
    "find_column",
    "guess_label",
    "limits",
    "load_dataset",
    "open_table",
    "read_beliefs",
    "read_ids",
    "read_table",
    "records",
    "schema_of",
    "select_features",
    "spreadsheet_csv",
    "yes_no",
]
