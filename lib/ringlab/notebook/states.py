"""What an `@interact` shows for each setting of its controls, so that a page can replay it."""

import os
from collections import deque
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, TypedDict

from ringlab.errors import InputError
from ringlab.notebook.capture import Output, outputs_of

MOST_STATES = 64
MOST_SECONDS = 15.0
"""For one widget, in processor time, so that a busy machine records as much as an idle one."""


class Control(TypedDict):
    """A slider, a selector or a checkbox, with the labels of its values."""

    label: str
    slider: bool
    values: list[str]
    default: int
    """A position in `values`."""


class State(TypedDict):
    """What a widget shows for one setting of its controls."""

    setting: list[int]
    """For each control, a position in its values."""
    outputs: list[Output]


class Widget(TypedDict):
    """The recording of one `@interact`."""

    controls: list[Control]
    states: list[State]
    """The default comes first."""
    possible: int
    """How many settings there are. The states may be fewer."""


def _coarse_to_fine(count: int) -> list[int]:
    """The positions below `count`: both ends, the middle, the quarters, and so on."""
    order = [0, count - 1]
    gaps = deque([(0, count - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            middle = (low + high) // 2
            order.append(middle)
            gaps += (low, middle), (middle, high)
    return list(dict.fromkeys(order))


def settings(controls: Sequence[Control]) -> list[tuple[int, ...]]:
    """Every setting, ordered so that a recording which stops early is still a fair sample.

    The default is first. Then one control moves at a time, then two, and each in ever finer steps.
    """
    # For each control, the rank of each position. The default has the rank 0.
    ranks = []
    for control in controls:
        order = dict.fromkeys([control["default"], *_coarse_to_fine(len(control["values"]))])
        ranks.append({position: rank for rank, position in enumerate(order)})

    def lateness(setting: tuple[int, ...]) -> tuple[int, int]:
        moved = [rank[at] for rank, at in zip(ranks, setting, strict=True) if rank[at]]
        return len(moved), max(moved, default=0)

    return sorted(product(*ranks), key=lateness)


def _choices(control: Any) -> tuple[list[str], list[Any], int]:
    """A control's labels, the arguments that they stand for, and the position that it is at."""
    if hasattr(control, "options"):
        return list(control._options_labels), list(control._options_values), control.index
    if isinstance(control.value, bool):
        return ["no", "yes"], [False, True], int(control.value)
    if not (hasattr(control, "step") and isinstance(control.value, int | float)):
        raise InputError(f"the control {control.description} has no list of values to record")
    steps = range(int((control.max - control.min) / control.step + 1e-9) + 1)
    values = sorted({control.value, *(round(control.min + i * control.step, 9) for i in steps)})
    # Sage's sliders turn Python's numbers into its own.
    convert = getattr(control, "_TransformWidget__transform", None) or (lambda value: value)
    return list(map(str, values)), list(map(convert, values)), values.index(control.value)


def _processor_seconds() -> float:
    """The processor time of this process and of its children, such as compilers."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def record(widget: Any, most: int = MOST_STATES, seconds: float = MOST_SECONDS) -> Widget:
    """Call the function of an `@interact` for as many of its settings as the limits allow.

    However slow it is, each control gets a second value.
    """
    controls: list[Control] = []
    arguments = {}
    for control in widget.kwargs_widgets:
        labels, values, default = _choices(control)
        arguments[control._kwarg] = values
        slider = "Slider" in type(control).__name__
        controls.append(
            Control(label=control.description, slider=slider, values=labels, default=default)
        )

    def state(setting: tuple[int, ...]) -> State:
        chosen = {name: arguments[name][at] for name, at in zip(arguments, setting, strict=True)}
        return State(setting=list(setting), outputs=outputs_of(lambda: widget.f(**chosen)))

    states: list[State] = []
    deadline = _processor_seconds() + seconds
    for setting in settings(controls)[:most]:
        if len(states) > len(controls) and _processor_seconds() > deadline:
            break
        states.append(state(setting))
    possible = prod(len(control["values"]) for control in controls)
    return Widget(controls=controls, states=states, possible=possible)
