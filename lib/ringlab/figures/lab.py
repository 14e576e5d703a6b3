"""Pictures for the find-the-bug lab."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsIndex

from ringlab.figures.cells import draw_cells
from ringlab.figures.style import FAINT, SERIES, Picture
from ringlab.report import power


def error_pattern(
    j: SupportsIndex, coefficients: Sequence[Any], remainders: Sequence[Any]
) -> Picture:
    """The error of a·x^j as Sage residues: its coefficients, and its transform."""
    title = f"b = {power('x', int(j))}"
    views = {"coefficient": coefficients, "position in the transform": remainders}
    errors = {label: [int(e.lift_centered()) for e in view] for label, view in views.items()}
    wrong = {label: [i for i, e in enumerate(view) if e] for label, view in errors.items()}
    first, second = map(len, wrong.values())
    alt = f"The error for {title}. It touches {first} coefficients, and {second} of the transform."
    reach = 0.6 * int(coefficients[0].modulus())
    with Picture("lab-error-pattern", alt, height=3.9) as picture:
        for place, (label, view) in enumerate(errors.items(), 1):
            axes = picture.axes(label, "error, centred", (2, 1, place), ylim=(-reach, reach))
            at = wrong[label]
            heights = [view[i] for i in at]
            axes.axhline(0, color=FAINT)
            axes.vlines(at, 0, heights, color=FAINT, linewidth=0.8)
            axes.plot(at, heights, markersize=3.5, **SERIES[place - 1].points)
            axes.set(xlim=(-2, len(view) + 1), xticks=range(0, len(view) + 1, len(view) // 8))
            axes.set_title(f"{title}: {len(at)} of {len(view)} are wrong")
    return picture


def catches(probes: Sequence[str], found: Mapping[str, Sequence[str]]) -> Picture:
    """For each multiplier, which of the probes it failed."""
    caught = [[probe in failed for probe in probes] for failed in found.values()]
    listed = "; ".join(f"{name}: {', '.join(failed) or 'none'}" for name, failed in found.items())
    alt = f"The probes that catch each multiplier. {listed}."
    with Picture("lab-catches", alt, height=0.9 + 0.32 * len(found)) as picture:
        axes = picture.axes("probe", "multiplier")
        words = [["caught" if hit else "–" for hit in row] for row in caught]
        draw_cells(axes, words, lambda i, j: caught[i][j])
        axes.set(xticklabels=probes, yticklabels=list(found))
    return picture
