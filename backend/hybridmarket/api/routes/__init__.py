"""The REST routes. Each module here has a `router`, which the application mounts under /api/v1."""
