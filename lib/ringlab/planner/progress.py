"""What the planner is doing: a progress bar in a notebook or on a terminal, or lines for a log."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ringlab.notebook.shell import notebook_shell

type Say = Callable[[str], object]

_FORMAT = "planning |{bar:20}| {n}/{total} {elapsed} {desc}"


class Progress:
    """Reports the search's steps, by calling `say` with a text as each one begins."""

    def __init__(self, say: Say) -> None:
        self.say = say

    def expect(self, steps: int) -> None:
        """Note that so many more steps will begin, as far as the search knows by now."""


class _ProgressBar(Progress):
    def __init__(self, bar: Any) -> None:
        super().__init__(self._begin)
        self._bar, self._begun = bar, 0

    def expect(self, steps: int) -> None:
        self._bar.total = self._begun + steps

    def _begin(self, step: str) -> None:
        self._bar.n = self._begun
        self._begun += 1
        self._bar.total = max(self._bar.total, self._begun)
        self._bar.set_description_str(step)


def _screen() -> dict[str, Any] | None:
    """The options that tell tqdm where to draw, if somebody is watching."""
    if notebook_shell():
        from ringlab.notebook.status import StatusLine

        return {"file": StatusLine()}
    if sys.stderr is not None and sys.stderr.isatty():
        return {"file": sys.stderr, "dynamic_ncols": True}
    return None


def _log(step: str) -> None:
    print(f"planning: {step}", file=sys.stderr, flush=True)


@contextmanager
def progress(wanted: Say | bool | None) -> Iterator[Progress]:
    """The reporter that `plan`'s option asks for. A bar goes away when the context ends."""
    if callable(wanted):
        yield Progress(wanted)
        return
    screen = None if wanted is False else _screen()
    if screen:
        from tqdm import tqdm

        # With a position of its own, it would move the cursor, which a notebook cannot do.
        with tqdm(total=1, leave=False, position=0, bar_format=_FORMAT, **screen) as bar:
            yield _ProgressBar(bar)
    else:
        yield Progress(_log if wanted else lambda step: None)
