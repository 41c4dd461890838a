"""What admins send and receive about a file of outcomes."""

from operator import not_
from typing import Literal

from pydantic import Field

from hybridmarket.data.reading.decoding import Encoding
from hybridmarket.live.outcomes import Resolution
from hybridmarket.schemas import Body, Reply

Effect = Literal["resolves", "unchanged", "stays_void", "none"]


class OutcomeFile(Body):
    """How to read a file of outcomes. Columns that are not named are found by their content."""

    id_column: str | None = None
    outcome_column: str | None = None
    encoding: Encoding = None
    positive: str | None = Field(None, description="The value that counts as yes, where that is not plain.")
    yes_values: list[str] = Field([], max_length=100, description="Other values that mean yes.")
    no_values: list[str] = Field([], max_length=100)
    void_values: list[str] = Field([], max_length=100)
    skip_values: list[str] = Field([], max_length=100, description="Values that mean not known yet.")
    dry_run: bool = Field(False, description="Only say what the file would do.")


class OutcomeRow(Reply):
    item_id: str
    question: str
    value: str | None = Field(description="As the file has it.")
    outcome: Resolution | None
    effect: Effect = Field(description="An item that was voided without ever opening stays void.")


class FileResolution(Reply):
    """What a file of outcomes does. The counts are of items."""

    applied: bool
    id_column: str
    outcome_column: str
    yes: int
    no: int
    void: int
    others: int = Field(0, description="Resolved to an option or a number, if any are.", exclude_if=not_)
    unchanged: int = Field(description="Already resolved that way.")
    stay_void: int = Field(description="Voided without ever opening, whatever the file says.")
    blank: int = Field(description="Rows with no outcome yet.")
    still_trading: int = Field(description="Of those resolved, the ones that this closes early.")
    unknown: int = Field(description="Rows whose id is no item of this study.")
    unknown_ids: list[str] = Field(description="The first 20 of those.")
    unmapped: list[str] = Field(description="Values whose meaning must be given before the file can be applied.")
    items: list[OutcomeRow]
    notes: list[str]
