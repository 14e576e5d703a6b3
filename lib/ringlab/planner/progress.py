"""What the planner is doing, on one line of a terminal."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

type Say = Callable[[str], object]


@contextmanager
def progress(wanted: Say | bool | None) -> Iterator[Say]:
    """None speaks only to a terminal, where each line replaces the last and none remains."""
    terminal = sys.stderr is not None and sys.stderr.isatty()

    def overwrite(text: str) -> None:
        line = text[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)

    if callable(wanted):
        yield wanted
    elif terminal and wanted is not False:
        try:
            yield lambda text: overwrite(f"planning: {text}")
        finally:
            overwrite("")
    else:
        yield lambda text: wanted and print(f"planning: {text}", file=sys.stderr, flush=True)
