"""Single files of a model on the Hugging Face hub, whose library retries and times out."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TypeVar

Content = TypeVar("Content")

_ADVICE = "run once with access to Hugging Face, or set HF_HUB_OFFLINE=1 so as not to wait for it"


class FetchError(Exception):
    """The message names the cause and the fix."""


def read_file(model: str, revision: str, name: str, read: Callable[[str], Content]) -> Content:
    """What `read` makes of the cached file's path. If it fails, the file is downloaded anew."""
    path = _cached(model, revision, name) or _download(model, revision, name)
    with suppress(Exception):  # parsers of damaged bytes share no narrower class
        return read(path)
    try:
        return read(_download(model, revision, name, anew=True))
    except Exception as error:
        raise FetchError(f"{path} is damaged, and could not be replaced ({error})") from error


def wait_for_file(model: str, revision: str, name: str) -> None:
    """Download a small file, and give up on the hub if that takes longer than its time-outs.

    Where a firewall drops requests, the library goes on retrying for minutes.
    """
    from huggingface_hub import constants

    if _cached(model, revision, name):
        return
    arrival: Future[str] = Future()

    def download() -> None:
        try:
            arrival.set_result(_download(model, revision, name))
        except FetchError as error:
            arrival.set_exception(error)

    Thread(target=download, daemon=True).start()  # an executor's thread would hold up the exit
    seconds = max(constants.HF_HUB_ETAG_TIMEOUT, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    try:
        arrival.result(seconds)
    except TimeoutError:
        raise FetchError(f"the hub did not send {name} within {seconds} s; {_ADVICE}") from None


def _cached(model: str, revision: str, name: str) -> str | None:
    """By the cache's documented layout, since the library's own look-up is slow to import."""
    from huggingface_hub import constants

    folder = Path(constants.HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots")
    return str(path) if os.path.isfile(path := folder / revision / name) else None  # noqa: PTH113


def _download(model: str, revision: str, name: str, *, anew: bool = False) -> str:
    import huggingface_hub as hub

    verbosity = hub.logging.get_verbosity()
    hub.logging.set_verbosity_error()  # it would report every retry
    try:
        return hub.hf_hub_download(model, name, revision=revision, force_download=anew)
    except Exception as error:  # its HTTP clients share no narrower class
        if isinstance(error, OSError) and error.errno:
            raise FetchError(
                f"cannot write to the cache {hub.constants.HF_HUB_CACHE} ({error.strerror}); "
                "make room, or set HF_HUB_CACHE to another folder"
            ) from error
        if hub.constants.HF_HUB_OFFLINE:
            raise FetchError(
                "HF_HUB_OFFLINE is set; run once with access to Hugging Face"
            ) from error
        cause = str(error.__cause__ or error).partition("\n")[0].rstrip(".")
        raise FetchError(f"{cause}; {_ADVICE}") from error
    finally:
        hub.logging.set_verbosity(verbosity)
