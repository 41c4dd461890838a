"""Opaque ids and secret tokens."""

import hashlib
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """What is stored in a token's place. Tokens are random, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(token.encode()).hexdigest()


def new_id() -> str:
    """An id that cannot be guessed. It starts with a letter, so spreadsheets never read it as a number."""
    return secrets.choice("ghjkmnpqrstuvwxyz") + secrets.token_hex(9)
