"""Pictures of the chapter on the compiler: the groups of a pass, and the registers of a loop."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

from matplotlib.patches import Rectangle

from ringlab.figures.style import BLUE, FAINT, INK, PALE_BLUE, RED, Picture

REGISTERS = 14
"""The core registers of the Cortex-M4 that a function may use."""


def pass_groups(passes: Mapping[str, Sequence[Sequence[SupportsIndex]]]) -> Picture:
    """For each labelled pass, a row of the vectors in memory, with the group that each is in."""
    rows = {label: [list(map(int, one)) for one in groups] for label, groups in passes.items()}
    alt = "The vectors in memory, numbered by their groups. " + " ".join(
        f"In {label}, there are {len(groups)} groups, and the first has the vectors {groups[0]}."
        for label, groups in rows.items()
    )
    size = max(sum(map(len, groups)) for groups in rows.values())
    with Picture("compiler-groups", alt, height=0.55 + 0.65 * len(rows)) as picture:
        axes = picture.axes("the vector's place in memory", "", yticks=[])
        axes.set(xlim=(-0.6, size - 0.4), ylim=(len(rows) - 0.3, -0.45), xticks=range(0, size, 8))
        axes.spines["left"].set_visible(False)
        for y, (label, groups) in enumerate(rows.items()):
            axes.text(-0.5, y - 0.08, label)
            for number, group in enumerate(groups):
                fill, ink = ("white", INK) if number else (BLUE, "white")
                for x in group:
                    axes.add_patch(Rectangle((x - 0.5, y), 1, 0.45, fc=fill, ec=FAINT))
                    axes.text(x, y + 0.24, str(number), color=ink, size=7, ha="center", va="center")
    return picture


def live_registers(
    name: str, title: str, live: Sequence[int], waiting: Sequence[int], spills: Sequence[int]
) -> Picture:
    """The registers in use along the body of a loop, and the spilled values that wait outside."""
    alt = (
        f"{title}: the live registers along a loop's body of {len(live)} instructions. At most "
        f"{max(live)} of {REGISTERS} are in use, and {len(spills)} values are spilled."
    )
    edges, total = range(len(live) + 1), [x + y for x, y in zip(live, waiting, strict=True)]
    with Picture(name, alt) as picture:
        axes = picture.axes("instruction of the loop's body", "live values", title=title)
        axes.stairs(live, edges, fill=True, fc=PALE_BLUE, ec=BLUE, lw=1, label="in registers")
        if spills:
            look: dict[str, Any] = {
                "fc": "white",
                "ec": RED,
                "hatch": "\\\\\\\\",
                "lw": 0.8,
                "zorder": 0.9,
            }
            axes.stairs(total, edges, baseline=live, fill=True, label="spilled", **look)
            axes.plot([i + 0.5 for i in spills], [0.7] * len(spills), "^", c=RED, label="a spill")
        axes.axhline(REGISTERS, color=INK, ls="--", lw=1, label=f"the {REGISTERS} registers")
        axes.set(xlim=(0, len(live)), ylim=(0, max(REGISTERS, *total) + 2))
        axes.locator_params(integer=True)
        picture.figure.legend(loc="outside right center")
        picture.small_print(["Counted in the generated Cortex-M4 assembly."])
    return picture
