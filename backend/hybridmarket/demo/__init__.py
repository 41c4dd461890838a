"""The study that `hybridmarket demo` runs."""
