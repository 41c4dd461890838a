"""The parts of a backtest: what people said, the markets that it makes, and their scores."""
