"""Readers and writers: the only place that knows file formats."""

from premise.io.authors import read_authors_format as load

__all__ = ["load"]
