"""The addresses that admins hand out. Secrets go after the `#`, which browsers send to no server."""

from hybridmarket.studies.study import Study

_PROLIFIC_PARAMETERS = "PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"


def personal_link(address: str, token: str, market_id: str | None = None) -> str:
    return f"{address}/join?market={market_id}#{token}" if market_id else f"{address}/join#{token}"


def unsubscribe_link(address: str, key: str) -> str:
    return f"{address}/unsubscribe#{key}"


def one_click_link(address: str, key: str) -> str:
    """A mail provider posts to it, so the key cannot go after a `#`."""
    return f"{address}/api/v1/mail/unsubscribe?key={key}"


def open_link(address: str, study: Study) -> str | None:
    return f"{address}/study/{study.join_code}" if study.design.open_link else None


def prolific_link(address: str, study: Study) -> str | None:
    """What to paste into Prolific, which fills in the placeholders for each person."""
    return f"{address}/study/{study.join_code}?{_PROLIFIC_PARAMETERS}" if study.design.prolific_code else None


def prolific_return(completion_code: str) -> str:
    return f"https://app.prolific.com/submissions/complete?cc={completion_code}"


def projector_key(study: Study) -> str:
    return study.sign("projector")


def projector_link(address: str, study: Study) -> str:
    return f"{address}/projector/{study.id}#{projector_key(study)}"
