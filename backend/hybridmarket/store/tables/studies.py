"""Studies, their items and their participants. What identifies a person is kept in tables of its own."""

from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, String, Table, Text, UniqueConstraint, false

from hybridmarket.store.tables import Id, Packed, UtcDateTime, metadata


def belongs_to(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


studies = Table(
    "studies",
    metadata,
    Column("id", Id, primary_key=True),
    Column("model_id", Id, ForeignKey("models.id"), index=True),
    Column("design", JSON, nullable=False),
    Column("join_code", String(32), nullable=False, unique=True),
    # Signs the projector's key and Prolific tokens. It never leaves the server.
    Column("secret", String(64), nullable=False),
    Column("rehearsal_of", Id, ForeignKey("studies.id", ondelete="SET NULL")),
    Column("created_at", UtcDateTime, nullable=False),
    Column("opens_at", UtcDateTime),
    Column("paused", Boolean, nullable=False, default=False),
    Column("closed_at", UtcDateTime),
    # Fixed when the study is made, so that all its markets, and its reputations, follow one set of rules.
    Column("engine_version", Integer, nullable=False, server_default="1"),
    # Likewise, so that no upgrade changes what its participants were promised.
    Column("pay_version", Integer, nullable=False, server_default="1"),
)

items = Table(
    "items",
    metadata,
    Column("id", Id, primary_key=True),
    Column("study_id", Id, belongs_to("studies"), nullable=False),
    # The researcher's own id. Other tables point at the row's, as item_row_id.
    Column("item_id", Text, nullable=False),
    Column("number", Integer, nullable=False),
    Column("round", Integer, nullable=False),
    Column("question", Text, nullable=False),
    Column("description", Text, nullable=False),
    Column("picture_id", Id),
    Column("links", JSON, nullable=False),
    Column("features", JSON, nullable=False),
    Column("shown", JSON(none_as_null=True)),  # The features that participants see. Null is all of them.
    Column("label", JSON(none_as_null=True)),  # True, false, an option or a number.
    Column("picked_by_doubt", Boolean),  # Null on items from before this was recorded.
    # The closing price of the bots alone, whatever the arm. Null without a model, or if no bot would trade.
    Column("bots_forecast", Double),
    Column("model_id", Id, index=True),  # Whose bots trade it. A study may change its model as it goes.
    Column("forecasts", JSON, nullable=False, server_default="{}"),  # Sources' views, and their reasons, by name.
    Column("reasons", JSON, nullable=False, server_default="{}"),
    Column("bots_forecasts", Packed()),  # The same for each option or bin.
    Column("options", JSON(none_as_null=True)),
    Column("range", JSON(none_as_null=True)),
    Column("criteria", Text, nullable=False, server_default=""),
    Column("opens_at", UtcDateTime),  # As planned. Each market has the times at which it really opened and closed.
    Column("closes_at", UtcDateTime),
    Column("topics", JSON(none_as_null=True)),  # What people are matched with it by.
    Column("added_late", Boolean, nullable=False, server_default=false()),  # Once the study had opened.
    UniqueConstraint("study_id", "item_id", name="uq_items_study_id_name"),
    UniqueConstraint("study_id", "number"),
)

# One market for each item in each arm. `arm` counts from 0 in the design's list.
item_markets = Table(
    "item_markets",
    metadata,
    Column("market_id", Id, primary_key=True),
    Column("item_row_id", Id, belongs_to("items"), nullable=False),
    Column("arm", Integer, nullable=False),
    UniqueConstraint("item_row_id", "arm", name="uq_item_markets_item_id_arm"),
)

participants = Table(
    "participants",
    metadata,
    Column("id", Id, primary_key=True),
    Column("study_id", Id, belongs_to("studies"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("pseudonym", Text, nullable=False),
    Column("arm", Integer, nullable=False),
    Column("source", String(16), nullable=False),  # invited, open_link or prolific
    Column("standing", String(16), nullable=False),  # active, withdrawn, excluded or erased
    Column("token_digest", String(64), unique=True),
    Column("created_at", UtcDateTime, nullable=False),
    Column("joined_at", UtcDateTime),
    Column("consent_version", String(16)),
    Column("consented_at", UtcDateTime),
    Column("instructed_at", UtcDateTime),
    Column("finished_at", UtcDateTime),
    # They were there when the study ran out of markets, which earned their fee though it went on later.
    Column("completed_at", UtcDateTime),
    # Of someone who came back for a later wave on Prolific: when, and the fees of the waves before.
    Column("wave_started_at", UtcDateTime),
    Column("earlier_fees", Integer, nullable=False, server_default="0"),
    # That wave began with nothing new since the last fee that they earned.
    Column("repeats_wave", Boolean, nullable=False, server_default=false()),
    # They came from Prolific in a browser that was signed in to the dashboard.
    Column("is_preview", Boolean, nullable=False, server_default=false()),
    # The standing with which they withdrew or were erased, so that neither lifts an exclusion.
    Column("left_standing", String(16)),
    # A keyed hash of an erased Prolific id, which keeps it from joining again.
    Column("erased_digest", String(64)),
    Column("surveyed_at", UtcDateTime),
    # The closed items in their peers' shares when they came, which count as theirs when new items are dealt.
    Column("missed_items", Integer, nullable=False, server_default="0"),
    # For their mail: from the roster, and then from their browser.
    Column("language", String(16)),
    Column("time_zone", String(64)),
    UniqueConstraint("study_id", "number"),
)

roster = Table(
    "roster",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("name", Text),
    Column("email", Text),
    Column("prolific_id", String(64), index=True),
    Column("details", JSON(none_as_null=True)),  # The roster's other columns, by heading.
)

# A person's visits from Prolific, where each wave is a study of its own.
submissions = Table(
    "submissions",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("session_id", Text, primary_key=True),
    Column("prolific_study_id", Text),
    Column("completion_code", String(64)),
    Column("started_at", UtcDateTime, nullable=False),
)

item_exclusions = Table(
    "item_exclusions",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("item_row_id", Id, belongs_to("items"), primary_key=True, index=True),
)

# Every wording that the consent form has had, so that a recorded version can be read.
consent_forms = Table(
    "consent_forms",
    metadata,
    Column("study_id", Id, belongs_to("studies"), primary_key=True),
    Column("version", String(16), primary_key=True),
    Column("text", Text, nullable=False),
)

practice_answers = Table(
    "practice_answers",
    metadata,
    Column("participant_id", Id, belongs_to("participants"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("probability", Double, nullable=False),
)


def _survey_answers(name: str) -> Table:
    return Table(
        name,
        metadata,
        Column("participant_id", Id, belongs_to("participants"), primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("answer", Text, nullable=False),
    )


entry_answers = _survey_answers("entry_answers")
exit_answers = _survey_answers("exit_answers")
