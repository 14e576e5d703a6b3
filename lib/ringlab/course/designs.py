"""The kernels of ABCG20 with other design choices, for comparison."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ringlab.errors import Fault
from ringlab.kernels.cortex_m4.radix_2_ntt import DESIGNS, NttGenerator
from ringlab.kernels.kernel import Kernel, variant
from ringlab.report import Table
from ringlab.rings.samples import random_operands
from ringlab.targets.cortex_m4 import CortexM4


def generator_of(kernel: Kernel, **choices: Any) -> NttGenerator:
    """The generator of `ntt` or `ntt-plantard`, with some fields of its `NttDesign` changed."""
    # A notebook passes Sage's integers, and the generator needs Python's.
    if "merges" in choices:
        choices["merges"] = tuple(map(int, choices["merges"]))
    if "unroll" in choices:
        choices["unroll"] = int(choices["unroll"])
    return NttGenerator(kernel.strategy, replace(DESIGNS[kernel.name](kernel.strategy), **choices))


def redesigned(kernel: Kernel, **choices: Any) -> Kernel:
    """The kernel `ntt` or `ntt-plantard`, generated again with these fields of `NttDesign`."""
    return variant(kernel, "redesigned", generator_of(kernel, **choices).source())


def expanded(kernel: Kernel, line: str) -> str:
    """A line of assembly with the kernel's macros expanded, so that the stepper can run it."""
    defined: dict[str, str] = dict(re.findall(r"#define (\w+) (\w+)\n", kernel.files["rlwe.h"]))
    name, *arguments = re.split(r"[\s,]+", line.strip())
    pattern = rf"\.macro {defined.get(name, name)} (.*)\n((?s:.*?))\n *\.endm"
    found = re.search(pattern, kernel.files["halves.inc"])
    if not found:
        return line.strip()
    values = dict(zip(found[1].split(", "), arguments, strict=True))
    body = re.sub(r"\\(\w+)", lambda parameter: values[parameter[1]], found[2])
    return "\n".join(expanded(kernel, one) for one in body.splitlines())


class _LinkTimeOptimised(CortexM4):
    # Only the harness calls polymul, by its address, so the linker must be told to keep it.
    flags = (*CortexM4.flags, "-flto", "-Wl,-u,polymul")


def with_lto(kernel: Kernel) -> Kernel:
    """The same Cortex-M4 source, built with link-time optimisation."""
    other = variant(kernel, "with -flto", kernel._source)
    other._library = _LinkTimeOptimised(kernel.files)
    return other


def compared(kernels: Mapping[str, Kernel]) -> Table:
    """Cycles by stage and code size, after a check of each kernel's product."""
    rows = []
    for label, kernel in kernels.items():
        a, b = random_operands(kernel.ring, kernel.small, 2)
        if (kernel(a, b) != kernel.strategy.multiply(a, b)).any():
            raise Fault(f"the kernel {label!r} gives a wrong product")
        found = kernel.measure()
        parts = {"NTT": "forward_a", "base products": "multiply", "inverse": "inverse"}
        row = {"design": label} | {name: found.stages.get(key) for name, key in parts.items()}
        rows.append(row | {"whole": found.cycles, "code, bytes": found.code})
    return Table(
        rows, f"Cycles ({found.basis})", f"{found.machine}; {found.compiler}. {found.error}"
    )
