"""Keeps the message catalogues in step with the code: `make messages`."""
