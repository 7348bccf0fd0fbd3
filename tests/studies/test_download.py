import csv
import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from premise import InputError
from premise.studies.download import fetch, fetch_folder

CONTENT = b"the pinned bytes\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()
NAME = "some set/file.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        if self.path == "/missing":
            return self.send_error(404)
        if self.path == "/busy" and self.server.requests < 3:
            return self.send_error(429)
        self.send_response(200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:5], "/other": CONTENT.upper()}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PREMISE_DATA_MIRROR", str(tmp_path / "mirror"))
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = 0, f"http://127.0.0.1:{running.server_port}"
        Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


@pytest.mark.parametrize(("mirrored", "requests"), [(CONTENT, 0), (b"damaged", 1), (None, 1)])
def test_the_url_is_asked_only_if_the_mirror_lacks_the_file(server, tmp_path, mirrored, requests):
    if mirrored:
        (tmp_path / "mirror" / NAME).parent.mkdir(parents=True)
        (tmp_path / "mirror" / NAME).write_bytes(mirrored)
    fetch(NAME, f"{server.url}/right", SHA256, tmp_path / "data" / NAME)
    assert (tmp_path / "data" / NAME).read_bytes() == CONTENT
    assert server.requests == requests


@pytest.mark.parametrize(
    ("path", "cause"), [("/missing", "404"), ("/cut", "Incomplete"), ("/other", "does not match")]
)
def test_a_failure_says_which_file_to_put_where_and_leaves_nothing(server, tmp_path, path, cause):
    target = tmp_path / "data" / NAME
    with pytest.raises(InputError) as failure:
        fetch(NAME, server.url + path, SHA256, target)
    for part in (cause, server.url + path, SHA256, str(target), "PREMISE_DATA_MIRROR"):
        assert part in str(failure.value)
    assert not list(target.parent.iterdir())


def test_too_many_requests_do_not_end_the_job(server, tmp_path):
    fetch(NAME, f"{server.url}/busy", SHA256, tmp_path / "file")
    assert ((tmp_path / "file").read_bytes(), server.requests) == (CONTENT, 3)
    (tmp_path / "plain").touch()
    assert (tmp_path / "file").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_folder_appears_whole_and_a_second_try_goes_on(server, tmp_path):
    def pins(a, b):
        paths = {"set/images/a": a, "set/images/b": b, "set/images_too/c": "missing"}
        return {name: {"url": f"{server.url}/{paths[name]}", "sha256": SHA256} for name in paths}

    target = tmp_path / "data" / "images"
    with pytest.raises(InputError, match="cannot get set/images/b"):
        fetch_folder("set/images", pins("right", "other"), target)
    assert not target.exists()

    fetch_folder("set/images", pins("missing", "right"), target)
    assert {file.name: file.read_bytes() for file in target.iterdir()} == dict.fromkeys(
        "ab", CONTENT
    )
    assert list(target.parent.iterdir()) == [target]


def test_every_pin_matches_the_mirror(mirror):
    with (Path(__file__).parents[2] / "config" / "downloads.tsv").open() as file:
        for pin in csv.DictReader(file, delimiter="\t"):
            assert hashlib.sha256((mirror / pin["file"]).read_bytes()).hexdigest() == pin["sha256"]
