"""The paper's whole study: run by `study`, set beside `published` in `tables` and `figures`, judged in `findings`."""
