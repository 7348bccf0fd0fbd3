"""Fingerprints of code, for rules' params: Snakemake does not notice an edit to a module."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def code_digest(*modules: str) -> str:
    return digest(source for module in modules for source in module_sources(module))


def module_sources(module: str) -> Iterator[bytes]:
    """The code of one of our modules or packages, or the version of somebody else's."""
    package, *parts = module.split(".")
    if package == "premise":
        base = PACKAGE.joinpath(*parts)
        for path in sorted(base.rglob("*.py")) if base.is_dir() else [base.with_suffix(".py")]:
            yield path.read_bytes() if path.is_file() else b""
    else:
        with suppress(metadata.PackageNotFoundError):
            yield metadata.version(module).encode()
