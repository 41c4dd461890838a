"""Background work: heavy jobs in worker processes, and the loops that run beside the server."""
