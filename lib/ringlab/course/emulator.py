"""Show a kernel for an emulated target in a notebook, and go on where a tool is missing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ringlab.course.code import Listing
from ringlab.errors import InputError, MissingTool
from ringlab.kernels.kernel import Kernel
from ringlab.strategies import Strategy
from ringlab.strategies.schedule import PORTABLE

LEFT_OUT = "Left out: this cell runs code in an emulator."


@contextmanager
def if_installed() -> Iterator[None]:
    """Run the block. If a tool is missing, say that it was left out, and how to get the tool."""
    try:
        yield
    except MissingTool as missing:
        print(f"{LEFT_OUT}\n{missing}")


def untuned(strategy: Strategy, target: str) -> Kernel:
    """The strategy's kernel in portable C, even where the target has tuned code for it."""
    return Kernel(strategy.schedule(design=PORTABLE), target)


def macro(kernel: Kernel, name: str) -> Listing:
    """An assembler macro of a kernel, with the comment above it."""
    for text in kernel.files.values():
        for paragraph in text.split("\n\n"):
            if re.search(rf"\.macro {re.escape(name)}\b", paragraph):
                return Listing(paragraph.rstrip())
    raise InputError(f"this kernel's assembly defines no macro {name}")
