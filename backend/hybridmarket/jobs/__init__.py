"""Training and simulations, run outside the serving process."""
