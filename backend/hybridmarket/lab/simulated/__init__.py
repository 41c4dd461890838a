"""Simulated people: who they are, how they trade, and what their positions tell the forecast."""
