"""Answers to the entry and the exit questions, which are asked and kept in the same way."""

from collections.abc import Sequence

from sqlalchemy import Connection, Table, insert

from hybridmarket.errors import Refusal
from hybridmarket.languages import sentence
from hybridmarket.studies.design.schemas import SurveyQuestion


def store_answers(
    connection: Connection, table: Table, participant_id: str, questions: Sequence[SurveyQuestion], given: Sequence[str]
) -> None:
    """An empty answer skips its question."""
    if len(given) != len(questions):
        raise Refusal(
            "wrong_answers", sentence("These answers do not fit the questions; reload the page and try again.")
        )
    for number, (question, answer) in enumerate(zip(questions, given, strict=True)):
        if answer and question.choices and answer not in question.choices:
            raise Refusal("wrong_answers", sentence("An answer is not one of its question's choices."))
        if answer:
            connection.execute(insert(table).values(participant_id=participant_id, number=number, answer=answer))
