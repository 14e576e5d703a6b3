"""The prover's answer, for people and as data."""

import html
import textwrap
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ringlab.prover.contracts import span_text
from ringlab.prover.stages import StageRange
from ringlab.report import Table
from ringlab.symbolic.circuit import Span

_SHOWN, _WIDTH = 8, 100


class Widest(NamedTuple):
    """The widest inputs for which a transform is proved right modulo q."""

    inputs: Span
    outputs: Span
    beyond: str | None
    """What prevents a proof for a wider range, or None if the inputs fill their words already."""


def operand_text(values: list[int]) -> str:
    """An operand for a report: its first few entries, or if it is sparse its nonzero ones."""
    present = [(i, x) for i, x in enumerate(values) if x]
    if len(values) <= _SHOWN or (len(present) > _SHOWN and any(values[:_SHOWN])):
        start = ", ".join(map(str, values[:_SHOWN]))
        return f"{start}, …" if len(values) > _SHOWN else start
    if not present:
        return "0 everywhere"
    shown = ", ".join(f"{x} at {i}" for i, x in present[:_SHOWN])
    more = len(present) - _SHOWN
    return f"{shown}, and {more} more that are not 0" if more > 0 else f"{shown}, and 0 elsewhere"


@dataclass(frozen=True, repr=False)
class Proof:
    """The prover's answer for one function. It counts as true only if the function is proved.

    `Kernel.prove()` returns one, and a notebook cell shows it as a whole report.

    >>> from ringlab import Kernel
    >>> proof = Kernel.named("kyber768", "ntt-plantard", "cortex-m4").prove()
    >>> proof.status, proof.output_range
    ('proved', (-1664, 1664))

    - `status` is "proved", "refuted" or "open", for the function that is named `symbol`.
    - `covers` states the inputs of the contract in words.
    - `reason` says what went wrong or what stopped the proof, and `instruction` says where. After
      an overflow, that is where the word first overflows. For any other wrong result, it is the
      instruction that stores the result.
    - `input` has the operands that fail on the real binary, as their buffers hold them.
    - `output_range` is the proved range of the result.
    - `widest`, for a transform, has the widest `inputs` for which it is proved right modulo q, the
      `outputs` that they give, and what overflows `beyond` them.
    - `instructions` is the length of the trace, and `seconds` is the proof's processor time.
    """

    status: Literal["proved", "refuted", "open"]
    symbol: str
    covers: str
    reason: str | None = None
    instruction: str | None = None
    input: dict[str, list[int]] | None = None
    output_range: Span | None = None
    widest: Widest | None = None
    instructions: int = 0
    seconds: float = 0.0
    stages: list[StageRange] = field(default_factory=list)
    fullness: list[tuple[int, float]] = field(default_factory=list)
    """Steps of the trace, each with the largest share of its word that a value read there fills."""
    leads: list[dict[str, list[int]]] = field(default_factory=list)
    """Operands on which a branch, an address or a division seems to differ, for `check` to try."""

    def __bool__(self) -> bool:
        return self.status == "proved"

    def table(self) -> Table:
        """The proved range of all that each stage leaves in memory, working space included."""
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
        if any(stage.fills_words for stage in self.stages):
            return Table(rows, note="A range that fills its word is one of words that wrap around.")
        return Table(rows)

    def plot(self) -> Any:
        """Draw the spare bits of the words along the trace. The function must be proved."""
        from ringlab.prover import picture  # Matplotlib is slow to import.

        return picture.headroom_along_trace(self)

    def as_dict(self) -> dict[str, Any]:
        """The answer as plain data, ready for JSON."""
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
        for first, *others in self.paragraphs():
            lines.append(textwrap.fill(first, _WIDTH, subsequent_indent="  "))
            for line in others:
                lines.append(
                    textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  ")
                )
        if self.stages:
            lines.append(repr(self.table()))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        mark = {"proved": "✓", "refuted": "✗", "open": "?"}[self.status]
        parts = [f"<p><b>{mark} {html.escape(self.symbol)}: {self.status}</b></p>"]
        parts += [f"<p>{'<br>'.join(map(html.escape, lines))}</p>" for lines in self.paragraphs()]
        if self.stages:
            parts.append(self.table()._repr_html_())
        return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'

    def _ipython_display_(self) -> None:
        from IPython.display import display

        show: Any = display
        show({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        if self:
            show(self.plot())
