"""Progress on stderr: a bar on a terminal or in a notebook, and now and then a line in a log."""

import sys
from typing import Any

from tqdm import tqdm

_SECONDS_BETWEEN_LINES = 30


class Progress(tqdm):
    """Takes the arguments of `tqdm`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.is_log = not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules
        self.last_line = -float("inf")
        super().__init__(*arguments, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if not self.is_log:
            return super().display(msg, pos)
        seconds = self.format_dict["elapsed"]
        if msg is None and seconds - self.last_line >= _SECONDS_BETWEEN_LINES:
            self.last_line = seconds
            print(self, file=self.fp, flush=True)
        return False  # nothing was drawn, so tqdm has nothing to wipe

    def close(self) -> None:
        if self.is_log:
            self.leave = False  # or tqdm would end the bar's line
        super().close()
