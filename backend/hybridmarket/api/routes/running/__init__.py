"""A study under way: its markets, people, mail, monitor and events."""
