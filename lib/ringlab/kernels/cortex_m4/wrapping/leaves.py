"""Schoolbook products of 16 coefficients or fewer, at two products to an instruction.

Sums wrap at 32 bits, and only their low 16 are kept.
"""

from collections.abc import Callable, Sequence

from ringlab.kernels.cortex_m4.wrapping.block import PackedWord
from ringlab.kernels.cortex_m4.wrapping.function import Code, FramePlace

_WIDEST = 14
"""The most coefficients of b to hold at once. Above 12 a few words spill, which still pays."""
_NARROW = 8
"""With so few, b also fits a second time, paired the other way."""


class _Columns:
    """Some coefficients of b in registers, which serve the same columns of every row."""

    def __init__(self, code: Code, vector: Callable[[int], PackedWord], span: range) -> None:
        self.code, self.span = code, span
        self.words = {j: vector(j) for j in span[::2]}

    def _between(self, j: int) -> PackedWord:
        """(b[j], b[j − 1]) for an even j. The two ends share a word."""
        low, high = self.words[j], self.words.get(j - 2, self.words[max(self.words)])
        return self.code.op("pkhbt {d}, {0}, {1}", low, high)

    def pair_anew(self) -> None:
        """Pair all the coefficients the other way now, which frees the old pairs' registers."""
        self.code.need(*map(self._between, self.words))

    def term(
        self, a: PackedWord, js: Sequence[int], total: PackedWord | None, anew: bool
    ) -> PackedWord:
        """total + a.bottom·b[js[0]] + a.top·b[js[1]]. A term whose j is outside the span drops out.

        `anew` says that `pair_anew` has been called.
        """
        if all(j in self.span for j in js):
            j = js[0]
            b, cross = (self.words[j - 1], "x") if j % 2 else (self._between(j), "")
            name = f"smlad{cross}" if total else f"smuad{cross}"
        else:
            [(half, j)] = [(half, j) for half, j in zip("bt", js, strict=True) if j in self.span]
            b = self.words[j - j % 2]
            if anew:
                b = self._between(j + j % 2 if j + j % 2 in self.words else self.span[0])
            name = f"{'smla' if total else 'smul'}{half}{'bt'[j % 2]}"
        if total:
            return self.code.op(name + " {d}, {1}, {2}, {0}", total, a, b)
        return self.code.op(name + " {d}, {0}, {1}", a, b)


def schoolbook(
    code: Code,
    c: FramePlace,
    a: FramePlace,
    vector: Callable[[int], PackedWord],
    size: int,
    toeplitz: bool,
    plus: FramePlace | None = None,
) -> None:
    """c = a·b, added to `plus` if given. `vector(j)` is the word (b[j], b[j + 1]).

    A Toeplitz a has 2·size − 1 diagonals. A plain product gets a zero as its top coefficient.
    """
    rows, length, first = (size, 2 * size - 1, size - 1) if toeplitz else (2 * size - 1, size, 0)
    sums = {i: plus + i for i in range(rows)} if plus else {}
    width = size if size <= _WIDEST else _NARROW
    for start in range(0, size, width):
        columns = _Columns(code, vector, range(start, min(start + width, size)))
        # A row meets b as it lies in memory, or paired the other way, by its parity.
        order = list(range(rows))
        aligned = [i for i in order if (a.at + first + i) % 2]
        if width > _NARROW:
            order = aligned + [i for i in reversed(order) if i not in aligned]
        window: dict[int, PackedWord] = {}
        waiting: list[tuple[FramePlace, PackedWord]] = []
        for i in order:
            top = a.at + first + i
            anew = width > _NARROW and i not in aligned
            used = [top - j for j in columns.span if 0 <= first + i - j < length]
            if not used:
                continue
            if anew:
                columns.pair_anew()
            # Words that are in registers come first, and the one that is dropped next leads.
            evens = sorted({at - at % 2 for at in used}, reverse=anew)
            window = {at: window.get(at) or code.read(FramePlace(a.argument, at)) for at in evens}
            total = code.read(sums[i], 1) if i in sums else None
            # A store is free after a load, and delays a load that follows it.
            if total:
                code.need(total)
            if waiting:
                code.write(*waiting.pop(), 1)
            for at, word in window.items():
                js = [top - k if k in used else -1 for k in (at, at + 1)]
                total = columns.term(word, js, total, anew)
            assert total is not None
            code.need(total)
            sums[i] = c + i
            waiting.append((c + i, total))
        code.write(*waiting.pop(), 1)
    if not toeplitz:
        code.write(c + rows, code.zero, 1)
