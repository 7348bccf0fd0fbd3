from pathlib import Path

import pytest

from premise.studies.benchmark.corpora import find_sources, load_source


@pytest.fixture(scope="session")
def lee():
    return load_source(find_sources(Path("data"), {})["lee"])
