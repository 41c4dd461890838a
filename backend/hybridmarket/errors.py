"""The one family of errors that users see: a stable code and a sentence that names the cause."""


class Refusal(ValueError):
    """A request that was turned down and changed nothing.

    If a participant can meet it, its message is made with `languages.sentence`.
    """

    status = 422
    language: str | None = None
    """The study's, for someone who is turned away before they can learn it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NotSignedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """The request is well formed, but not possible in the present state."""

    status = 409


class TooLarge(Refusal):
    status = 413


class TooFast(Refusal):
    status = 429
