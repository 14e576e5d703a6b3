"""The parts of a kernel as calls of its passes, with working arrays that are used again."""

from collections.abc import Sequence
from dataclasses import dataclass

from ringlab.arithmetic.machine import Arithmetic, WrappingArithmetic
from ringlab.kernels.header import HATS
from ringlab.kernels.portable.actions import body, frame
from ringlab.kernels.portable.expressions import nest
from ringlab.kernels.portable.unit import Unit, word
from ringlab.kernels.source import Source, Stage, layout
from ringlab.strategies import tree
from ringlab.strategies.program import Action, Array, Contents, Program
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native

_BOTH = "polymul_c_hat *c_hat, const polymul_a_hat *a_hat,\n    const polymul_b_hat *b_hat"
_PARAMETERS = {
    "forward_a": "polymul_a_hat *a_hat, const polymul_t *a",
    "forward_b": "polymul_b_hat *b_hat, const polymul_b_t *b",
    "multiply": _BOTH,
    "inverse": "polymul_t *c, polymul_c_hat *c_hat",
}


@dataclass
class _Scratch:
    name: str
    arithmetic: Arithmetic
    size: int
    busy_until: int


def _kind(array: Array) -> str:
    return word(array.arithmetic) if array.arithmetic else "polymul_t"


def _worst(arithmetic: Arithmetic | None, worst: int) -> int | None:
    return None if isinstance(arithmetic, WrappingArithmetic) else worst


def _call(action: Action, names: dict[Array, str], unit: Unit) -> str:
    """Define the C function of this action, and give the statement that calls it."""
    if action.target in action.sources:
        arrays, parameters = [action.target], [f"{_kind(action.target)} *x"]
    else:
        arrays, parameters = [action.target, *action.sources], [f"{_kind(action.target)} *y"]
        for n, source in enumerate(action.sources, 1):
            parameters.append(f"const {_kind(source)} *x{n if action.sources[1:] else ''}")
    text = body(action, unit)
    if not any(f"{name}[" in text for name in ("x", "x1")):
        text = "  (void)x;\n" + text
    worst = _worst(action.target.arithmetic, action.worst)
    function = unit.function(action.work.title, ", ".join(parameters), text, worst)
    return f"  {function}({', '.join(names[array] for array in arrays)});"


def _part(
    name: str, actions: Sequence[Action], fixed: dict[Array, str], unit: Unit
) -> tuple[str, int]:
    """The C function of one part of polymul.h, and the bytes of its working arrays."""
    last_use = {a: i for i, action in enumerate(actions) for a in (action.target, *action.sources)}
    names, pool, calls = dict(fixed), list[_Scratch](), []
    for i, action in enumerate(actions):
        array = action.target
        if array not in names:
            assert array.arithmetic is not None
            free = [s for s in pool if s.busy_until < i and word(s.arithmetic) == _kind(array)]
            if not free:
                pool.append(_Scratch(f"work{len(pool)}", array.arithmetic, 0, 0))
            scratch = min(free or pool[-1:], key=lambda s: abs(s.size - array.size))
            scratch.size, scratch.busy_until = max(scratch.size, array.size), last_use[array]
            names[array] = scratch.name
        calls.append(_call(action, names, unit))
    lines = [f"  {word(s.arithmetic)} {s.name}[{s.size}];" for s in pool] + calls
    stack = sum(s.size * s.arithmetic.bits // 8 for s in pool) + max(map(frame, actions), default=0)
    return f"void polymul_{name}({_PARAMETERS[name]}) {{\n" + "\n".join(lines) + "\n}", stack


def _accumulate(leaves: Sequence[Contents], moduli: Sequence[int], unit: Unit) -> str:
    lines = ["  polymul_c_hat term;", "  polymul_multiply(&term, a_hat, b_hat);"]
    for n, (leaf, m) in enumerate(zip(leaves, moduli, strict=True)):
        at = f"leaf{n}[{'i' if leaf.array.size > 1 else 0}]"
        total = f"c_hat->{at} + term.{at}"
        if not isinstance(leaf.array.arithmetic, WrappingArithmetic):
            total = f"{unit.centre(m)}((int64_t){total})"
        lines.append(nest([("i", leaf.array.size)], [f"c_hat->{at} = {total};"]))
    return f"void polymul_accumulate({_BOTH}) {{\n" + "\n".join(lines) + "\n}"


def _stages(strategy: Strategy, program: Program) -> list[Stage]:
    root, ring, moduli = strategy.tree, strategy.ring, [p.modulus for p in strategy.leaves]
    worst = {
        side: [_worst(x.array.arithmetic, x.worst) for x in leaves]
        for side, leaves in program.leaves.items()
    }
    return [
        Stage(
            "polymul_forward_a",
            ("a_hat", "a"),
            moduli,
            worst["a"],
            lambda held: tree.forward(root, "a", held["a"][0]),
        ),
        Stage(
            "polymul_forward_b",
            ("b_hat", "b"),
            moduli,
            worst["b"],
            lambda held: tree.forward(root, "b", held["b"][0]),
        ),
        Stage(
            "polymul_multiply",
            ("c_hat", "a_hat", "b_hat"),
            moduli,
            worst["c"],
            lambda held: tree.base_products(root, held["a_hat"], held["b_hat"]),
        ),
        Stage(
            "polymul_inverse",
            ("c", "c_hat"),
            [ring.q],
            [program.parts["inverse"][-1].worst],
            lambda held: [tree.inverse(root, held["c_hat"])],
            outputs=2,
        ),
    ]


def portable(strategy: Strategy, program: Program | None = None) -> Source:
    """The strategy in standard C: by default with the words and reductions of `bounds()`."""
    program, unit = program or Program.of(strategy.ring, strategy.workload, strategy.tree), Unit()
    fixed = {array: side for side, array in program.outside.items()}
    layouts = {}
    for side, leaves in program.leaves.items():
        fixed |= {x.array: f"{side}_hat->leaf{n}" for n, x in enumerate(leaves)}
        layouts[f"{side}_hat"] = layout([(_kind(x.array)[:-2], x.array.size) for x in leaves])
    parts, stacks = zip(
        *(_part(name, actions, fixed, unit) for name, actions in program.parts.items()), strict=True
    )
    accumulate = _accumulate(program.leaves["c"], [p.modulus for p in strategy.leaves], unit)
    head = (
        "/* The strategy of polymul.h, pass by pass. Constants that meet a Montgomery reduction\n"
        " * are stored times 2^16 or 2^32, which the reduction divides out. */\n"
        '#include "polymul.h"\n#include "reductions.h"'
    )
    files = native("portable/polymul.c", "portable/reductions.h") | {
        "parts.c": "\n\n".join([head, unit.text(), *parts, accumulate]) + "\n",
    }
    held = ["a_hat", "b_hat"] if layouts["c_hat"] == layouts["a_hat"] else HATS
    stack = sum(layouts[name].itemsize for name in held) + max(stacks)
    return Source(files, layouts, _stages(strategy, program), stack).declared(strategy)
