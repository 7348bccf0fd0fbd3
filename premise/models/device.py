"""Where a network runs."""

from premise.errors import import_extra


def best_device() -> str:
    return "cuda" if import_extra("torch", "models").cuda.is_available() else "cpu"
