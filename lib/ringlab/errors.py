"""The exceptions that ringlab raises on purpose."""

import sys
import traceback
from itertools import groupby


class RinglabError(Exception):
    """The base of all of ringlab's errors."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the reason alone when it is raised, and everything for `%tb`."""
        if sys.exception() is not self:
            return "".join(traceback.format_exception(self)).splitlines()
        reason = f"\033[31m{type(self).__name__}\033[0m: {self}"
        # An assembler repeats its complaint for each iteration of an unrolled loop.
        lines = [line for line, _ in groupby(reason.splitlines())]
        return [*lines, *getattr(self, "__notes__", []), "(Run %tb to see the traceback.)"]


class InputError(RinglabError, ValueError):
    """A ring, an operand, a file or an option cannot be used."""


class NotApplicable(InputError):
    """A trick does not apply to this ring. The message says why, in the ring's own numbers."""


class TooLarge(InputError):
    """A kernel or a program does not fit the target's memory."""


class MissingTool(RinglabError):
    """A compiler or an emulator is not installed. The message says how to get it."""


class BuildError(RinglabError):
    """A compiler refused a source. The message holds what it printed."""


class Fault(RinglabError):
    """Code crashed, hung, or broke a rule that every kernel must keep."""
