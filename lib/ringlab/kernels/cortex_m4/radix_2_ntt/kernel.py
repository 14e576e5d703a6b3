"""From a radix-2 strategy and a design to passes, ranges, tables and stages."""

from collections.abc import Mapping
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.compiler.machines.c_tables import table
from ringlab.errors import InputError
from ringlab.kernels.cortex_m4.common import GENERATED, linear_steps
from ringlab.kernels.cortex_m4.radix_2_ntt import base, layers
from ringlab.kernels.cortex_m4.radix_2_ntt.design import NttDesign
from ringlab.kernels.cortex_m4.radix_2_ntt.layers import Group, Merge
from ringlab.kernels.cortex_m4.radix_2_ntt.methods import METHODS
from ringlab.kernels.source import Source, Stage, layout
from ringlab.operators import maps
from ringlab.report import Table
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native
from ringlab.transforms.layers import binomial_constants

type _Held = Mapping[str, list[Ints]]


class NttGenerator:
    """Takes a strategy and a design. `source()` gives the kernel, and `ranges()` its worst cases.

    The strategy has Cooley–Tukey layers of radix 2, of which the first may split y² − y + 1:

        strategy = Strategy("kyber768").cooley_tukey(2, layers=7)
        source = NttGenerator(strategy, NttDesign(merges=(3, 3, 1), method="plantard")).source()
    """

    def __init__(self, strategy: Strategy, design: NttDesign) -> None:
        self.strategy, self.design = strategy, design
        self.n, self.q = n, q = strategy.ring.n, strategy.ring.q
        self.steps = linear_steps(strategy)
        self.method = METHODS[design.method](q)
        self.degree = n >> len(self.steps)
        if sum(design.merges) != len(self.steps) or min(design.merges) < 1:
            raise InputError(f"the merges {design.merges} must share out {len(self.steps)} layers")
        if self.degree not in base.DEGREES:
            raise InputError(f"base products of degree {self.degree} do not fit the registers")
        spans = [range(*ends) for ends in pairwise([0, *accumulate(design.merges)])]
        trinomial = strategy.ring.modulus[n // 2] != 0
        forward = [Merge(n, s, False, trinomial, design.barrett and s is spans[-1]) for s in spans]
        inverse = [Merge(n, s, True, trinomial) for s in reversed(spans)]
        most = max(merge.registers for merge in forward)
        if most > 8:
            raise InputError(f"the merges {design.merges} need {most} registers, and 8 are free")

        self.scale = self.method.divisor * pow(2, -len(self.steps), q) % q
        """What the last layer multiplies by, to undo the halvings and the base reduction."""
        product = partial(base.product_bound, design, self.method, self.degree)
        self.forward = layers.schedule(forward, self.method, 1, q // 2, product)
        self.operand = max(self.forward[-1].after, q)
        """The bound on an operand of the base products. A KEM also passes them values up to q."""
        self.product = product(self.operand)
        self.inverse = layers.schedule(inverse, self.method, self.scale, self.product, abs)

    def ranges(self) -> Table:
        """The worst case after each layer, and the share of the words that is reduced."""
        rows = []
        for group in self.forward + self.inverse:
            merge, words = group.merge, len(group.names)
            order = reversed(merge.layers) if merge.inverse else merge.layers
            for layer, (reduced, bound) in zip(order, group.history, strict=True):
                name = f"inverse layer {layer + 1}" if merge.inverse else f"layer {layer + 1}"
                rows.append({"after": name, "reduced first": f"{reduced}/{words}", "bound": bound})
            late = group.reductions - sum(reduced for reduced, _ in group.history)
            late = words if merge.closing or group is self.inverse[-1] else late
            rows.append(
                {"after": "stores", "reduced first": f"{late}/{words}", "bound": group.after}
            )
            if group is self.forward[-1]:
                rows.append(
                    {"after": "base products", "reduced first": None, "bound": self.product}
                )
        return Table(rows, f"Worst cases modulo {self.q}; a half holds {layers.LIMIT:,}")

    def _zetas(self, inverse: bool) -> list[list[int]]:
        """Each layer's twiddle factors, read off its map.

        A forward butterfly takes (0, 1) to (ζ, …), and an inverse one takes (1, 0) to (…, ζ).
        """
        given, read = (0, 1) if inverse else (1, 0)
        found = []
        for layer, step in enumerate(self.steps):
            x = np.zeros((1 << layer, 2, self.n >> layer + 1), np.int64)
            x[:, given] = 1
            y = maps.apply(step.inverse if inverse else step.a, x.ravel(), self.q).reshape(x.shape)
            found.append(y[:, read, 0].tolist())
        return found

    def operators(self, merge: Merge) -> maps.Map:
        """The strategy's maps for a pass. The inverse's last pass also multiplies by `scale`."""
        steps = [self.steps[layer] for layer in merge.layers]
        if merge.inverse:
            return [one for step in reversed(steps) for one in step.inverse]
        return [one for step in steps for one in step.a]

    def _stage(self, group: Group, polynomial: str) -> Stage:
        merge, hat = group.merge, f"{polynomial}_hat"
        ends = (polynomial, hat) if merge.inverse else (hat, polynomial)
        buffers = ends if merge.blocks == 1 else (hat,)
        scale = self.scale if group is self.inverse[-1] else 1

        def expected(held: _Held) -> list[Ints]:
            return [maps.apply(self.operators(merge), held[buffers[-1]][0], self.q) * scale]

        worst = self.operand if group is self.forward[-1] else group.after
        return Stage(merge.name, buffers, [self.q], [worst], expected)

    def _stages(self) -> list[Stage]:
        def products(held: _Held) -> list[Ints]:
            [c] = tree.base_products(self.strategy.tree, held["a_hat"], held["b_hat"])
            return [c * pow(self.scale, -1, self.q)]

        hats = "c_hat", "a_hat", "b_hat"
        return [
            *(self._stage(group, operand) for operand in "ab" for group in self.forward),
            Stage("polymul_multiply", hats, [self.q], [self.product], products),
            *(self._stage(group, "c") for group in self.inverse),
        ]

    def _header(self) -> str:
        def calls(groups: list[Group], hat: str, both: str) -> str:
            return "; ".join(
                f"{g.merge.name}({both if g.merge.blocks == 1 else hat})" for g in groups
            )

        declared = []
        for group in self.forward + self.inverse:
            parameters = "int16_t *, const int16_t *" if group.merge.blocks == 1 else "int16_t *"
            declared.append(f"void {group.merge.name}({parameters});")
        lines = [
            f"#define RLWE_TIMES {self.method.name}_times",
            f"#define RLWE_TIMES_TOP {self.method.name}_times_top",
            f"#define RLWE_FUSED {int(base.fuses(self.design, self.degree))}",
            "#ifndef __ASSEMBLER__",
            *declared,
            f"#define RLWE_FORWARD(hat, x) {calls(self.forward, 'hat', 'hat, x')}",
            f"#define RLWE_INVERSE(x, hat) {calls(self.inverse, 'hat', 'x, hat')}",
            "#endif",
        ]
        return GENERATED + "\n".join(lines) + "\n"

    def source(self) -> Source:
        design, method = self.design, self.method
        functions, tables = [], []
        for groups, inverse in (self.forward, False), (self.inverse, True):
            twiddles = self._zetas(inverse)
            for group in groups:
                code, roots = layers.emit(group, design, twiddles)
                functions.append(code)
                if roots:
                    tables.append(roots)
        products = partial(base.multiply, design, method, self.n, self.degree, self.operand)
        if base.fuses(design, self.degree):
            functions += [
                products(adding, span) for span in (False, True) for adding in (False, True)
            ]
        else:
            functions += [products(), base.add(design, method, self.n)]
        if self.degree > 1:
            zetas = binomial_constants(self.strategy.leaves[0], "a base product")
            forms = centre(zetas * (method.divisor % self.q), self.q).tolist()
            tables.append(table("int16_t", "polymul_base_roots", forms, "_Alignas(4) const"))
        layouts = dict.fromkeys(["a_hat", "b_hat", "c_hat"], layout([("int16", self.n)]))
        written = "arithmetic.inc", "radix_2_ntt/halves.inc", "radix_2_ntt/parts.c"
        files = native(*(f"cortex-m4/{name}" for name in written))
        files |= {
            "rlwe.h": self._header(),
            "stages.S": "\n".join([f'{GENERATED}#include "halves.inc"\n', *functions]),
            "roots.c": "\n\n".join([f"{GENERATED}#include <stdint.h>", *tables]) + "\n",
        }
        source = Source(files, layouts, self._stages(), layouts["b_hat"].itemsize, tuned=True)
        return source.declared(self.strategy)
