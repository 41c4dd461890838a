"""Replies that a browser saves as a file."""

from urllib.parse import quote


def attachment(filename: str) -> dict[str, str]:
    """The headers of a download. The name may be a user's text, so it is percent-encoded (RFC 6266)."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
