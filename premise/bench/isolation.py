"""Runs code in a forked process, so that a hang, a crash or a huge allocation ends that alone."""

import ctypes
import gc
import multiprocessing
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from os import environ
from typing import Any, TypeVar

import psutil

from premise.bench.contract import Skip

Value = TypeVar("Value")
Record = dict[str, Any]

FAILURES = ("timeout", "memory", "crash")
_POLL_SECONDS = 0.1
_MB = 2**20
_MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: float


def isolate(
    measured: Callable[[], Value], afterwards: Callable[[Value], Record], limits: Limits
) -> Record:
    """Run `measured` under the limits, then `afterwards` on its value, free of them.

    The record's `outcome` is "done", "skipped" or one of FAILURES. When done it also has
    `peak_mb` and what `afterwards` gave, otherwise a `message`. Memory is what the
    run and its child processes hold beyond what the process held at the start.
    """
    _return_freed_memory()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    with receiver, tempfile.TemporaryDirectory(prefix="premise-") as scratch:
        child = context.Process(target=_work, args=(measured, afterwards, sender, scratch))
        child.start()
        sender.close()
        tree = [psutil.Process(child.pid)]
        try:
            return _supervise(child, receiver, tree, limits)
        finally:
            _for_each(tree, psutil.Process.kill)
            child.join()


def _return_freed_memory() -> None:
    """glibc keeps freed memory, which a run could use again without seeming to take any."""
    with suppress(AttributeError):  # other C libraries lack the call
        ctypes.CDLL(None).malloc_trim(0)


def _work(
    measured: Callable[[], Value],
    afterwards: Callable[[Value], Record],
    sender: Connection,
    scratch: str,
) -> None:
    tempfile.tempdir = environ["TMPDIR"] = scratch  # a killed run leaves no files behind
    gc.freeze()  # or the first collection would copy every inherited page
    try:
        held = psutil.Process().memory_info().rss
        sender.send({"held": held})
        start = time.perf_counter()
        value = measured()
        seconds = time.perf_counter() - start
        # The system's own high-water marks catch the peaks that fall between two samples.
        whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        peak = max(resource.getrusage(who).ru_maxrss for who in whose) * _MAXRSS_BYTES
        sender.send({"seconds": seconds, "peak": peak})
        sender.send({"outcome": "done", **afterwards(value)})
    except Skip as reason:
        sender.send({"outcome": "skipped", "message": str(reason)})
    except MemoryError as error:
        sender.send({"outcome": "memory", "message": f"the system refused memory: {error}"})
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        sender.send({"outcome": "crash", "message": f"{type(error).__name__}: {error}"})


def _supervise(child: Any, receiver: Connection, tree: list[Any], limits: Limits) -> Record:
    start = time.perf_counter()
    held = receiver.recv()["held"]
    seconds, peak = None, held
    while True:
        if receiver.poll(_POLL_SECONDS) or not (child.is_alive() or receiver.poll()):
            message = _receive(child, receiver)
            if message.get("outcome") == "done":
                return {**message, "peak_mb": (peak - held) / _MB}
            if "outcome" in message:
                return message
            seconds, peak = message["seconds"], max(peak, message["peak"])
        elif seconds is None:
            peak = max(peak, sum(_for_each(tree, lambda member: member.memory_info().rss)))
        if (peak - held) / _MB > limits.memory_mb:
            return {"outcome": "memory", "message": f"took over {limits.memory_mb:g} MB"}
        if (time.perf_counter() - start if seconds is None else seconds) > limits.seconds:
            return {"outcome": "timeout", "message": f"took over {limits.seconds:g} s"}


def _receive(child: Any, receiver: Connection) -> Record:
    """The child's next message, or how it died without one."""
    with suppress(EOFError):
        if receiver.poll():
            return receiver.recv()
    child.join()
    code = child.exitcode
    how = f"exited with status {code}" if code >= 0 else f"died: {signal.strsignal(-code)}"
    return {"outcome": "crash", "message": f"the process {how}"}


def _for_each(tree: list[Any], action: Callable[[Any], Value]) -> list[Value]:
    """`tree` is a process and every descendant seen so far, orphans included. New ones join it.

    They stay in our process group, so that whatever ends the job ends them too.
    """
    values = []
    with suppress(psutil.Error):
        tree += set(tree[0].children(recursive=True)).difference(tree)
    for member in filter(psutil.Process.is_running, tree):
        with suppress(psutil.Error):
            values.append(action(member))
    return values
