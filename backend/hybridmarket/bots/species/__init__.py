"""The kinds of ensemble bot. Each module has a way to learn from a `Lesson`, and the bot that results."""
