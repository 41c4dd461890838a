"""The rows of an export's files, streamed from one snapshot of the database."""

import json
from collections.abc import Iterator

from sqlalchemy import select

from hybridmarket.store.tables import studies as tables
from hybridmarket.studies.design.schemas import PANEL_FIELDS
from hybridmarket.studies.export.item_files import ItemFiles
from hybridmarket.studies.export.layout import OTHER_FILES, TABLES
from hybridmarket.studies.export.market_files import MarketFiles
from hybridmarket.studies.export.people_files import PeopleFiles
from hybridmarket.studies.export.snapshot import Rows


class Contents(ItemFiles, MarketFiles, PeopleFiles):
    """Each file in `layout.TABLES` has the method of its name."""

    def settings(self) -> Iterator[bytes]:
        design = self._study.design.model_dump(mode="json", exclude=set(PANEL_FIELDS))
        forms = self._stream(select(tables.consent_forms).filter_by(study_id=self._study.id))
        settings = {"design": design, "consent_forms": {form.version: form.text for form in forms}}
        yield json.dumps(settings, indent=2, ensure_ascii=False).encode()

    def codebook(self) -> Rows:
        yield from ((file, *column) for file, columns in TABLES.items() for column in columns.items())
        yield from ((file, None, meaning) for file, meaning in OTHER_FILES.items())
