"""Changing a study's markets under its lock. Start at `locks.py`, and then `transaction.py`."""
