"""The two forms of a vector instruction: SSE's, and AVX's with a v in front.

An SSE instruction takes its destination as its first source, keeps the upper half of that register,
and needs a whole vector in memory to be aligned. An AVX instruction does none of these.
"""

from collections.abc import Callable

from ringlab.instructions.x86_64.machine import TABLE, X86, Place
from ringlab.instructions.x86_64.operands import Operand
from ringlab.symbolic.words import Word

type Operation = Callable[..., Word]
"""It takes the sources, as words and then perhaps a constant, and gives the result."""

LANES = {"b": 8, "w": 16, "d": 32, "q": 64}


def define(names: str, operation: Operation, *, unary: bool = False, sized: bool = False) -> None:
    """Enter each name in both forms, or only as AVX if it starts with a v.

    A `unary` operation does not read its destination. A `sized` one takes the destination's width
    as its first argument.
    """

    def run(m: X86, d: Place, sources: tuple[Operand, ...], sse: bool) -> None:
        given = [
            x if isinstance(x, int) else m.read(x, alignment=16 if sse and x.bits == 128 else 1)
            for x in sources
        ]
        m.write(d, operation(d.bits, *given) if sized else operation(*given), keeps=sse)

    for name in names.split():
        TABLE[f"v{name.removeprefix('v')}"] = lambda m, d, *xs: run(m, d, xs, False)
        if not name.startswith("v"):
            TABLE[name] = lambda m, d, *xs: run(m, d, xs if unary else (d, *xs), True)


def in_halves(operation: Operation) -> Operation:
    """The operation, applied separately to each 128 bits of the sources."""

    def on_both(*sources: Word | int) -> Word:
        vectors = [x.lanes(128) for x in sources if isinstance(x, Word)]
        constants = [x for x in sources if isinstance(x, int)]
        return Word.join([operation(*half, *constants) for half in zip(*vectors, strict=True)])

    return on_both
