"""Offline experiments on the engine: single markets, sweeps, ablations, backtests and the paper's study."""
