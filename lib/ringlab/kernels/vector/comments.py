"""The comment above a routine in the generated code."""

from ringlab.compiler.ir.recording import WRAPS
from ringlab.compiler.ir.routine import Routine


def described[R: Routine](f: R, what: str) -> R:
    """The finished routine, with a comment that says what it does and bounds what it leaves."""
    f.about = [what, f"It leaves absolute values up to {f.bound.max()}." if f.q else WRAPS]
    return f
