"""What any experiment needs to run: a cost, workers, a checkpoint, and a record of what it was made from."""
