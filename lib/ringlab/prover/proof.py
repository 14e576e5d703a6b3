"""The prover's answer, for people and as data."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ringlab.prover.contracts import span_text
from ringlab.prover.stages import Stage
from ringlab.report import Table
from ringlab.symbolic.circuit import Span

_SHOWN, _WIDTH = 8, 100


class Widest(NamedTuple):
    """The widest inputs for which a transform is proved right modulo q."""

    inputs: Span
    outputs: Span
    beyond: str | None
    """What is in the way of a wider range, unless the inputs fill their words already."""


def operand_text(values: list[int]) -> str:
    """A few entries, or for a sparse operand those that are not zero."""
    present = [(i, x) for i, x in enumerate(values) if x]
    if len(values) <= _SHOWN or (len(present) > _SHOWN and any(values[:_SHOWN])):
        return ", ".join([*map(str, values[:_SHOWN]), *["…"] * (len(values) > _SHOWN)])
    if not present:
        return "0 everywhere"
    shown = ", ".join(f"{x} at {i}" for i, x in present[:_SHOWN])
    more = len(present) - _SHOWN
    return f"{shown}, and {more} more that are not 0" if more > 0 else f"{shown}, and 0 elsewhere"


@dataclass(frozen=True, repr=False)
class Proof:
    """True if the function is proved. A cell shows the whole report."""

    status: Literal["proved", "refuted", "open"]
    symbol: str
    covers: str
    """The inputs of the contract, in words."""
    reason: str | None = None
    """What went wrong, or what stopped the proof."""
    instruction: str | None = None
    """Where that is: the instruction, its source line if that is known, and its function."""
    input: dict[str, list[int]] | None = None
    """Operands that fail on the real binary, as their buffers hold them."""
    output_range: Span | None = None
    widest: Widest | None = None
    instructions: int = 0
    seconds: float = 0.0
    """Of processor time."""
    stages: list[Stage] = field(default_factory=list)
    fullness: list[tuple[int, float]] = field(default_factory=list)
    """Along the trace: a step, and the largest share of its word that a value read there fills."""
    leads: list[dict[str, list[int]]] = field(default_factory=list)
    """Operands on which a path, an address or a division seems to differ. Internal."""

    def __bool__(self) -> bool:
        return self.status == "proved"

    def table(self) -> Table:
        """The proved range of what each stage leaves in memory."""
        rows = [
            {
                "stage": stage.name,
                "instructions": len(stage.steps),
                "word, bits": stage.bits,
                "least": stage.span and stage.span[0],
                "greatest": stage.span and stage.span[1],
            }
            for stage in self.stages
        ]
        full = any(stage.fills_words for stage in self.stages)
        return Table(
            rows, note="A range that fills its word is one of words that wrap around." * full
        )

    def plot(self) -> Any:
        """The spare bits of the words along the trace, if the function is proved."""
        from ringlab.prover import picture  # Matplotlib is slow to import.

        return picture.headroom_along_trace(self)

    def as_dict(self) -> dict[str, Any]:
        keys = "status", "covers", "reason", "instruction", "input", "instructions", "seconds"
        widest = self.widest and {
            "input_range": list(self.widest.inputs),
            "output_range": list(self.widest.outputs),
            "beyond": self.widest.beyond,
        }
        return {key: getattr(self, key) for key in keys} | {
            "output_range": self.output_range and list(self.output_range),
            "widest": widest,
            "stages": self.table().rows,
        }

    def paragraphs(self) -> list[list[str]]:
        """The report, without its heading and its table."""
        if self.status == "open":
            return [[f"It is not proved for {self.covers}: {self.reason}."], *self._widest()]
        if self.status == "refuted":
            operands = [f"{name} = {operand_text(x)}" for name, x in (self.input or {}).items()]
            return [
                [f"An input refutes the claim for {self.covers}: {self.reason}.", *operands],
                *self._widest(),
            ]
        assert self.output_range
        claim = (
            f"It is proved for {self.covers}: the result is right and lies in "
            f"{span_text(self.output_range)}, and no path, address or division depends on them."
        )
        return [[claim], *self._widest()]

    def _widest(self) -> list[list[str]]:
        if not self.widest:
            return []
        inputs, outputs, beyond = self.widest
        text = f"The widest inputs for which it is proved right modulo q are {span_text(inputs)}"
        text += f", with results in {span_text(outputs)}."
        return [[text + (f" Past them, {beyond}." if beyond else " They fill their words.")]]

    def __repr__(self) -> str:
        lines = [f"{self.symbol}: {self.status}"]
        lines += [
            textwrap.fill(line, _WIDTH, initial_indent="  " * (i > 0), subsequent_indent="  ")
            for paragraph in self.paragraphs()
            for i, line in enumerate(paragraph)
        ]
        return "\n".join([*lines, *[repr(self.table())] * bool(self.stages)])

    def _repr_html_(self) -> str:
        mark = {"proved": "✓", "refuted": "✗", "open": "?"}[self.status]
        parts = [f"<p><b>{mark} {html.escape(self.symbol)}: {self.status}</b></p>"]
        parts += [f"<p>{'<br>'.join(map(html.escape, lines))}</p>" for lines in self.paragraphs()]
        parts += [self.table()._repr_html_()] * bool(self.stages)
        return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'

    def _ipython_display_(self) -> None:
        from IPython.display import display

        show: Any = display
        show({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        if self:
            show(self.plot())
