"""Base products modulo xᵈ − ζ for d = 1, 2, 4, 6 or 8: lazy, eager or by Karatsuba."""

from ringlab.arithmetic.modular import centre
from ringlab.arithmetic.words import largest
from ringlab.kernels.cortex_m4.radix_2_ntt.design import NttDesign
from ringlab.kernels.cortex_m4.radix_2_ntt.methods import MontgomeryMethod, PlantardMethod, load

DEGREES = 1, 2, 4, 6, 8
SPAN = 64
"""How many coefficients the functions for a part of a polynomial take at once."""


def fuses(design: NttDesign, degree: int) -> bool:
    """Whether an earlier sum can join the products before their reduction: that takes registers."""
    return degree == 2 and design.base == "lazy"


def _undivided(method: MontgomeryMethod) -> int:
    """The factor by which an earlier sum is multiplied, since the reduction will divide by it."""
    return int(centre(method.divisor % method.q, method.q))


def product_bound(design: NttDesign, method: MontgomeryMethod, degree: int, operand: int) -> int:
    """The worst output for operands within this bound. `OverflowError` if a sum may wrap."""
    bound = _bound(design, method, degree, operand, 0)
    while fuses(design, degree):
        wider = _bound(design, method, degree, operand, bound * abs(_undivided(method)))
        if wider == bound:
            break
        bound = wider
    return bound


def _bound(
    design: NttDesign, method: MontgomeryMethod, degree: int, operand: int, earlier: int
) -> int:
    """The worst coefficient of one base product, when a sum up to `earlier` is added to it."""
    if design.base == "karatsuba" and 2 * operand > largest(16):
        raise OverflowError("the sum of two coefficients may leave its half")
    worst, square = 0, operand * operand
    for straight in range(1, degree + 1):
        wrapped = degree - straight
        if design.base == "eager":
            high = wrapped * method.reduced(square)
            low = straight * method.reduced(square)
            out = low + (method.reduced(high * (method.q // 2)) if wrapped else 0)
        else:
            high = method.reduced(wrapped * square) if wrapped else 0
            out = method.reduced(straight * square + high * (method.q // 2) + earlier)
        if max(high, 2 * out) > largest(16):
            raise OverflowError("a base product, or the sum of two, may leave its half")
        worst = max(worst, out)
    return worst


def _next(pointer: str, registers: list[str], access: str = "ldr") -> list[str]:
    """Load or store the next words. Unlike ldm and stm, this suits any array of int16_t."""
    code = [f"{access}.w {name}, [{pointer}, #{4 * i}]" for i, name in enumerate(registers) if i]
    return [*code, f"{access}.w {registers[0]}, [{pointer}], #{4 * len(registers)}"]


class _Product:
    """One base product, with both operands in registers."""

    def __init__(
        self, design: NttDesign, method: MontgomeryMethod, degree: int, adding: bool
    ) -> None:
        self.design, self.method, self.degree, self.adding = design, method, degree, adding
        self.words = words = max(1, degree // 2)
        self.a = [f"r{4 + i}" for i in range(words)]
        self.b = [f"r{4 + words + i}" for i in range(words)]

    def _single(self, to: str, i: int, j: int, add: bool = False) -> str:
        operands = f"{'bt'[i % 2]}{'bt'[j % 2]} {to}, {self.a[i // 2]}, {self.b[j // 2]}"
        return f"smla{operands}, {to}" if add else f"smul{operands}"

    def _terms(self, k: int) -> list[tuple[int, int]]:
        return [(i, k - i) for i in range(self.degree) if 0 <= k - i < self.degree]

    def _lazy(self, to: str, k: int, add: bool) -> list[str]:
        """Coefficient k of the plain product. For odd k, one instruction makes two terms."""
        code: list[str] = []
        for i, j in self._terms(k)[::2] if k % 2 else self._terms(k):
            more = add or bool(code)
            if k % 2:
                words = f"{to}, {self.a[i // 2]}, {self.b[j // 2]}"
                code.append(f"smladx {words}, {to}" if more else f"smuadx {words}")
            else:
                code.append(self._single(to, i, j, more))
        return code

    def _eager(self, to: str, k: int, add: bool) -> list[str]:
        """The same, with each term reduced: the sum forms in the top half."""
        code: list[str] = []
        for i, j in self._terms(k):
            into = "t" if add or code else to
            code += [self._single(into, i, j), f"{self.method.reduce} {into}"]
            if into == "t":
                code.append(f"uadd16 {to}, {to}, t")
        return code

    def _karatsuba(self, to: str, k: int, add: bool) -> list[str]:
        """aᵢbⱼ + aⱼbᵢ = (aᵢ + aⱼ)(bᵢ + bⱼ) − aᵢbᵢ − aⱼbⱼ, with each aᵢbᵢ waiting in s8 to s15."""
        code: list[str] = []
        for i, j in ((i, j) for i, j in self._terms(k) if i <= j):
            more = add or bool(code)
            if i == j:
                if more:
                    code += [f"vmov t, s{8 + i}", f"add.w {to}, {to}, t"]
                else:
                    code.append(f"vmov {to}, s{8 + i}")
                continue
            top, other = (i, j) if i % 2 else (j, i)
            plus = "sasx" if k % 2 else "sadd16"
            halves = "tt" if top % 2 else "bb"
            for into, x in ("t", self.a), ("u", self.b):
                code.append(f"{plus} {into}, {x[top // 2]}, {x[other // 2]}")
            code.append(f"smla{halves} {to}, t, u, {to}" if more else f"smul{halves} {to}, t, u")
            for square in i, j:
                code += [f"vmov t, s{8 + square}", f"sub.w {to}, {to}, t"]
        return code

    def coefficient(self, to: str, k: int, half: str = "b") -> list[str]:
        """Coefficient k modulo xᵈ − ζ, into the top half of a register. ζ is in this half of z."""
        reduce = [f"{self.method.reduce} {to}"]
        if self.degree == 1:
            return [self._single(to, k, k), *reduce]
        ways = {"lazy": self._lazy, "eager": self._eager, "karatsuba": self._karatsuba}
        plain = ways[self.design.base]
        eager = self.design.base == "eager"
        # The terms that wrap around come first, and are multiplied by ζ.
        code = plain(to, k + self.degree, False)
        if code:
            times = [f"smult{half} {to}, {to}, z"]
            code += [*times, *reduce] if eager else [*reduce, *times]
        code += plain(to, k, bool(code))
        if self.adding:
            code.append(f"smla{'bt'[k % 2]}b {to}, r6, r7, {to}")
        return code if eager else code + reduce

    def _squares(self) -> list[str]:
        """Put each aᵢbᵢ where `_karatsuba` expects it."""
        code: list[str] = []
        if self.design.base == "karatsuba" and self.degree > 1:
            for i in range(self.degree):
                code += [self._single("t", i, i), f"vmov s{8 + i}, t"]
        return code

    def quadratics(self, count: int) -> list[str]:
        """So many products of degree 2. A store waits for the next loads, where it is free."""
        code: list[str] = []
        store = "str.w r10, [r0], #4"
        for i in range(count):
            code += [*_next("r1", self.a), *_next("r8", self.b)]
            if self.adding:
                # While a store waits, r0 is still one word behind.
                code.append(f"ldr.w r6, [r0, #{4 if i else 0}]")
            if i % 2 == 0:
                code.append("ldr.w z, [r9], #4")
            if i:
                code.append(store)
            code += self._squares()
            code += [*self.coefficient("r10", 0, "bt"[i % 2]), *self.coefficient("r11", 1)]
            code.append("pkhtb r10, r11, r10, asr #16")
        return [*code, store]

    def body(self) -> list[str]:
        """One product of degree 4 or more, or two of degree 1."""
        code: list[str] = []
        if self.words <= 2:
            code += [*_next("r1", self.a), *_next("r8", self.b)]
            if self.degree > 1:
                code.append("ldrh.w z, [r9], #2")
        else:
            # The operands leave no registers for their pointers.
            loads = _next("r1", self.a), _next("r1", self.b), ["ldrh.w z, [r1], #2"]
            for i, lines in enumerate(loads):
                code += [f"vmov r1, s{2 + i}", *lines, f"vmov s{2 + i}, r1"]
        code += self._squares()
        for k in range(0, 2 * self.words, 2):
            if self.words < 4:
                code += [*self.coefficient("r10", k), *self.coefficient("r11", k + 1)]
                code += ["pkhtb r10, r11, r10, asr #16", "str.w r10, [r0], #4"]
            else:
                code += [*self.coefficient("r1", k + 1), "str.w r1, [r0]"]
                code += [*self.coefficient("r1", k), "asr.w r1, r1, #16", "strh.w r1, [r0], #4"]
        return code


def multiply(
    design: NttDesign,
    method: MontgomeryMethod,
    n: int,
    degree: int,
    operand: int,
    adding: bool = False,
    span: bool = False,
) -> str:
    """polymul_multiply or polymul_accumulate. Products are left divided by the method's divisor.

    With `span` it takes SPAN values, and as a fourth argument the index of the first.
    """
    product = _Product(design, method, degree, adding)
    if product.words <= 2:
        start = ["mov.w r8, r2"]
        if degree > 1:
            start.append("constant r9, polymul_base_roots")
    else:
        start = ["vmov s2, r1", "vmov s3, r2", "constant r1, polymul_base_roots", "vmov s4, r1"]
    if span:
        start.append("add.w r9, r9, r3")
    start += method.setup()
    if isinstance(method, PlantardMethod):
        start += load("t", method.inverse)
    if adding:
        start += load("r7", _undivided(method) % 2**16)
    if degree == 2:
        body = design.loop((SPAN if span else n) // 16, product.quadratics(8), design.unroll)
    else:
        copies = design.unroll * (4 // product.words)
        body = design.loop(n // 2 // product.words, product.body(), copies)
    about = f"In: at most {operand}. Out: at most {product_bound(design, method, degree, operand)}."
    name = "polymul_accumulate" if adding else "polymul_multiply"
    if span:
        name += "_span"
    return design.function(name, about, [*start, *body])


def add(design: NttDesign, method: MontgomeryMethod, n: int) -> str:
    """polymul_add, for sums of products."""
    sums = [f"r{4 + i}" for i in range(4)]
    body = [f"ldr.w {name}, [r0, #{4 * i}]" for i, name in enumerate(sums)]
    body += _next("r1", ["r8", "r9", "r10", "r11"])
    body += [f"uadd16 {name}, {name}, r{8 + i}" for i, name in enumerate(sums)]
    body += [*method.centring(sums), *_next("r0", sums, "str")]
    code = [*method.setup(), *design.loop(n // 8, body, 1)]
    return design.function("polymul_add", "x += y. In: two base products. Out: centred.", code)
