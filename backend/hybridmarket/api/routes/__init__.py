"""The REST routes. Each module in these folders has a `router`, which the application mounts under /api/v1."""
