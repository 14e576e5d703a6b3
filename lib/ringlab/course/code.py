"""Show parts of a kernel's C, and make copies of a kernel with that C changed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ringlab.errors import InputError
from ringlab.kernels.kernel import Kernel, variant


@dataclass(frozen=True, repr=False)
class Listing:
    """Source code, which a notebook shows with highlighting."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return f"```c\n{self.text}\n```"


def listing(kernel: Kernel, *names: str) -> Listing:
    """The C functions and tables of these names, each with the comment above it."""
    source = "\n".join(text for file, text in kernel.files.items() if file.endswith((".c", ".h")))
    comment = r"(?:^/\*(?:(?!\*/)[\s\S])*\*/\n)?"
    table = r"\[\d+\] = \{[^}]*\};"
    one_line_function = r"\([^)]*\) \{.*\}$"
    longer_function = r"\([^)]*\) \{[\s\S]*?^\}"
    found = []
    for name in names:
        pattern = rf"{comment}^\w[\w ]* {re.escape(name)}"
        pattern += f"(?:{table}|{one_line_function}|{longer_function})"
        match = re.search(pattern, source, re.M)
        if not match:
            raise InputError(f"this kernel's C defines no {name}")
        found.append(match[0])
    return Listing("\n\n".join(found))


def edited(
    kernel: Kernel, pattern: str, new: str | Callable[[re.Match[str]], str], suffix: str = ".c"
) -> Kernel:
    """A copy of a kernel after `re.sub` on its files with this suffix. No proof covers it."""
    files = {
        file: re.sub(pattern, new, text) if file.endswith(suffix) else text
        for file, text in kernel.files.items()
    }
    changed = [file for file, text in kernel.files.items() if files[file] != text]
    if not changed:
        raise InputError(f"the pattern {pattern!r} changes nothing in this kernel")
    if all(file.startswith("portable") for file in changed):
        raise InputError(
            f"the pattern {pattern!r} changes only the C that this tuned kernel falls back on; "
            'to run that C, make the kernel from strategy.schedule(design="portable")'
        )
    return variant(kernel, "edited", replace(kernel._source, files=files))
