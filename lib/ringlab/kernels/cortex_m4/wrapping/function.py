"""Assembly functions of up to three arrays: their frames, their passes and their calls."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ringlab.kernels.cortex_m4.common import GENERATED, REGISTERS
from ringlab.kernels.cortex_m4.wrapping.block import Cells, PackedWord, StraightLine

type Column = Callable[[list[PackedWord]], Sequence[PackedWord]]
"""What a pass does with one word of each input."""


@dataclass(frozen=True)
class FramePlace:
    """A position, counted in coefficients, in the array of an argument or (None) in the frame."""

    argument: int | None
    at: int = 0

    def __add__(self, coefficients: int) -> "FramePlace":
        return FramePlace(self.argument, self.at + coefficients)

    def blocks(self, count: int, stride: int) -> list["FramePlace"]:
        return [self + k * stride for k in range(count)]

    def cells(self, count: int) -> Cells:
        return frozenset((self.argument, self.at + i) for i in range(count))


ARGUMENTS = FramePlace(0), FramePlace(1), FramePlace(2)


class Code(StraightLine):
    """A block that knows where the function keeps its arrays."""

    def __init__(self) -> None:
        super().__init__()
        self.pointers: dict[int | None, PackedWord] = {None: self.fixed("sp")}

    def _pointer(self, place: FramePlace) -> PackedWord:
        if place.argument is not None and place.argument not in self.pointers:
            text = f"ldr_argument {{d}}, {place.argument}"
            self.pointers[place.argument] = self.op(text, self.fixed("sp"))
        return self.pointers[place.argument]

    def read(self, place: FramePlace, count: int = 2) -> PackedWord:
        return self.load(self._pointer(place), 2 * place.at, place.cells(count))

    def write(self, place: FramePlace, value: PackedWord, count: int = 2) -> None:
        self.store(self._pointer(place), 2 * place.at, place.cells(count), value)


class FramedFunction:
    """A function under construction. Each method adds code to it, and `text()` prints it.

    Only a public one, which C may call, saves r4 to r11. An iteration of a loop makes at most about
    `unroll` loads and stores, and None leaves no loop.
    """

    def __init__(self, name: str, unroll: int | None, public: bool = False) -> None:
        self.name, self._unroll, self._public = name, unroll, public
        self._lines: list[str] = []
        self._used = self._frame = 0

    @contextmanager
    def scratch(self, *sizes: int) -> Iterator[list[FramePlace]]:
        """Arrays in the frame, each aligned to a word."""
        before, places = self._used, []
        for size in sizes:
            places.append(FramePlace(None, self._used))
            self._used += size + size % 2
        self._frame = max(self._frame, self._used)
        yield places
        self._used = before

    @contextmanager
    def code(self) -> Iterator[Code]:
        code = Code()
        yield code
        self._lines += code.lines()

    def _point(self, places: Sequence[FramePlace]) -> None:
        """Put these addresses into r0 and up. The loads come first, so that they pipeline."""
        for register, place in zip(REGISTERS, places, strict=False):
            if place.argument is not None:
                self._lines.append(f"ldr_argument {register}, {place.argument}")
        for register, place in zip(REGISTERS, places, strict=False):
            if place.argument is None or place.at:
                base = "sp" if place.argument is None else register
                self._lines.append(f"advance_far {register}, {base}, {2 * place.at}")

    def emit(self, *lines: str) -> None:
        self._lines += lines

    def call(self, name: str, *places: FramePlace) -> None:
        self._point(places)
        self._lines.append(f"bl {name}")

    def each(
        self, size: int, outputs: Sequence[FramePlace], inputs: Sequence[FramePlace], column: Column
    ) -> None:
        """Apply `column` to the inputs, word by word, over arrays of `size` coefficients.

        If the size is odd, the last coefficient goes alone.
        """

        def run(code: Code, start: int, stop: int) -> None:
            for j in range(start, stop, 2):
                count = min(2, size - j)
                results = column([code.read(place + j, count) for place in inputs])
                for place, result in zip(outputs, results, strict=True):
                    code.write(place + j, result, count)

        words, places = size // 2, [*outputs, *inputs]
        step = max(1, self._unroll // len(places) if self._unroll else words)
        iterations = words // step if words >= 2 * step else 0
        if iterations:
            arrays = list(dict.fromkeys(place.argument for place in places))
            *pointers, counter = REGISTERS[: len(arrays) + 1]
            self._point([FramePlace(array) for array in arrays])
            self._lines += [f"movw {counter}, #{iterations}", "1:"]
            with self.code() as code:
                code.pointers = dict(zip(arrays, map(code.fixed, pointers), strict=True))
                code.fixed(counter)
                run(code, 0, 2 * step)
            self._lines += [f"addw {pointer}, {pointer}, #{4 * step}" for pointer in pointers]
            self._lines += [f"subs.w {counter}, {counter}, #1", "bne.w 1b"]
        with self.code() as code:
            run(code, 2 * iterations * step, size)

    def text(self) -> str:
        kind = "stage" if self._public else "product"
        lines = [f"{kind} {self.name}, {2 * self._frame}", *self._lines, f"end_{kind} {self.name}"]
        return "".join(f"{line}\n" if line == "1:" else f"  {line}\n" for line in lines)


def assembly(functions: Sequence[FramedFunction]) -> str:
    head = GENERATED + '#include "frames.inc"\n'
    return "\n".join([head, *(f.text() for f in functions)])
