"""A plan's kernels: what each one's speed costs in memory."""

import re
from typing import Any

from matplotlib.ticker import LogLocator, NullFormatter

from ringlab.figures.style import SERIES, THOUSANDS, Picture
from ringlab.planner.result import Plan


def cycles_against_memory(plan: Plan) -> Picture:
    """Plot each kernel's cycles against its RAM, and against its code and tables."""
    best = plan.trials[0].measurement
    alt = (
        f"Cycles against RAM and against code size for {len(plan.trials)} kernels on "
        f"{best.target}. The fastest, {plan.trials[0].sketch.name}, takes {best.cycles:,} cycles "
        f"({best.basis}) and {best.ram:,} bytes of RAM."
    )
    slug = "-".join(re.findall("[a-z0-9]+", f"plan {best.target} {plan.trials[0].sketch.name}"))
    with Picture(slug, alt, 3.4) as picture:
        for place, (size, label) in enumerate([("ram", "RAM"), ("flash", "code and tables")], 1):
            y_label = f"cycles ({best.basis})" if place == 1 else ""
            axes = picture.axes(f"{label}, bytes", y_label, (1, 2, place))
            for row, trial in enumerate(plan.trials):
                found, look = trial.measurement, SERIES[row % len(SERIES)]
                style: dict[str, Any] = look.points | {"markersize": 8}
                if row >= len(SERIES):
                    style |= {"markersize": 5, "markerfacecolor": "white"}
                name = trial.sketch.name if place == 1 else None
                axes.plot(getattr(found, size), found.cycles, label=name, **style)
            axes.set_yscale("log")
            axes.set_ylim(best.cycles / 1.6, 1.6 * plan.trials[-1].measurement.cycles)
            axes.set_xlim(0, 1.1 * max(1, *(getattr(t.measurement, size) for t in plan.trials)))
            axes.locator_params("x", nbins=4)
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axes.yaxis.set_major_formatter(THOUSANDS)
            axes.yaxis.set_minor_formatter(NullFormatter())
            axes.xaxis.set_major_formatter(THOUSANDS)
            axes.grid()
        picture.figure.legend(loc="outside upper center", ncols=3, fontsize=8.5)
        picture.small_print([f"{best.machine}. {best.error}"])
    return picture
