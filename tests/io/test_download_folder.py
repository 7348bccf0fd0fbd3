import hashlib

import pytest

from premise import InputError
from premise.studies.download_folder import fetch_folder


def test_a_folder_appears_whole_and_a_second_try_goes_on(tmp_path, monkeypatch):
    monkeypatch.delenv("PREMISE_DATA_MIRROR", raising=False)
    pins = {
        name: {
            "url": (tmp_path / name[-1]).as_uri(),
            "sha256": hashlib.sha256(b"right").hexdigest(),
        }
        for name in ("set/images/a", "set/images/b", "set/images_too/c")
    }
    target = tmp_path / "data" / "images"
    (tmp_path / "a").write_text("right")
    (tmp_path / "b").write_text("wrong")
    with pytest.raises(InputError, match="cannot get set/images/b"):
        fetch_folder("set/images", pins, target)
    assert not target.exists()

    (tmp_path / "a").replace(tmp_path / "b")
    fetch_folder("set/images", pins, target)
    assert {file.name: file.read_text() for file in target.iterdir()} == {
        "a": "right",
        "b": "right",
    }
    assert list(target.parent.iterdir()) == [target]
