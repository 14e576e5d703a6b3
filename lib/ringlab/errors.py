"""Everything ringlab raises on purpose."""


class RinglabError(Exception):
    """The base of all of ringlab's errors."""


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
