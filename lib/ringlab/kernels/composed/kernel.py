"""The chain is an embedding, a lift, or both; below them each ring has a kernel of its own."""

import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from ringlab.arithmetic.modular import Ints, centre
from ringlab.errors import NotApplicable
from ringlab.kernels.composed.edges import Edges
from ringlab.kernels.source import Source, Stage, header, layout
from ringlab.rings.ring import DEGREE_LIMIT, Ring
from ringlab.strategies import tree
from ringlab.strategies.strategy import Strategy
from ringlab.strategies.tree import Node
from ringlab.targets.cache import native
from ringlab.transforms.split import moduli_of
from ringlab.transforms.step import Lift, Step

type _Held = Mapping[str, list[Ints]]

_HATS = "a_hat", "b_hat", "c_hat"
_PRODUCTS = "polymul_c_hat *c, const polymul_a_hat *a, const polymul_b_hat *b"
_MOST_PRIMES = 7
"""With more, the estimates of `sums` could leave a word."""


def _past_embeddings(node: Node) -> Node:
    while isinstance(node.step, Step) and node.step.name == "embed":
        if node.children[0].product.c_size < node.product.full_shape[0]:
            raise NotApplicable("this embedding lets the product wrap around")
        node = node.children[0]
    return node


def _inner_nodes(root: Node) -> tuple[list[Node], bool]:
    """The rings that get kernels, and whether they hold the plain product."""
    top = _past_embeddings(root)
    nodes = list(map(_past_embeddings, top.children)) if isinstance(top.step, Lift) else [top]
    folds = {top is not root or node not in top.children for node in nodes}
    if root in nodes or len(folds) > 1 or len(nodes) > _MOST_PRIMES:
        raise NotApplicable("the chain must start with an embedding or a lift")
    if top is root and folds == {True}:
        raise NotApplicable("the lift must follow the embedding, so that the fold is modulo q")
    for product in (node.product for node in nodes):
        if not product.relations or product.modulus % 2 == 0 or product.modulus >= 2**14:
            raise NotApplicable("the inner kernels are for rings with an odd q below 2¹⁴")
    return nodes, folds.pop()


def _strategy_of(node: Node) -> Strategy:
    [modulus] = moduli_of(node.product, "an inner kernel")
    if len(modulus) - 1 > DEGREE_LIMIT:
        raise NotApplicable(f"an inner kernel has degree {DEGREE_LIMIT:,} at most")
    return Strategy(Ring(node.product.modulus, modulus.tolist()))._with(node, ())


def _renamed(files: Mapping[str, str], prefix: str) -> dict[str, str]:
    """The same sources with names of their own, in place of `polymul`."""
    names = {name: f"{prefix}_{name}" for name in files}

    def moved(found: re.Match[str]) -> str:
        word = found[0]
        return names.get(word) or word.replace("polymul", prefix).replace("POLYMUL", prefix.upper())

    return {names[name]: re.sub(r"\w+(\.(h|inc)\b)?", moved, text) for name, text in files.items()}


def _function(signature: str, lines: Sequence[str]) -> str:
    return f"void polymul_{signature} {{\n{textwrap.indent('\n'.join(lines), '  ')}\n}}\n"


class _Composed:
    def __init__(self, strategy: Strategy, inner: Callable[[Strategy], Source], long: bool) -> None:
        self.strategy, self.ring = strategy, strategy.ring
        self.nodes, self.folds = _inner_nodes(strategy.tree)
        self.sources = [inner(_strategy_of(node)) for node in self.nodes]
        self.primes = [node.product.modulus for node in self.nodes]
        self.names = [f"polymul_mod{p}" for p in self.primes]
        self.edges = Edges(self.ring, self.primes, long)
        self.length = max(
            node.product.b_size + source.tail
            for node, source in zip(self.nodes, self.sources, strict=True)
        )
        self.length += -self.length % 16

    def _forward(self, side: str) -> str:
        magnitude = self.strategy.workload.promises[side].magnitude(self.ring.q)
        lines = [f"_Alignas(32) int16_t x[{self.length}];"]
        lines.append(f"__builtin_memset(x + {self.ring.n}, 0, {2 * (self.length - self.ring.n)});")
        for k, (p, name) in enumerate(zip(self.primes, self.names, strict=True)):
            lines.append(self.edges.residues(p, magnitude, self.strategy.small and side == "b"))
            lines.append(f"{name}_forward_{side}((void *)hat->leaf{k}, x);")
        return _function(f"forward_{side}(polymul_{side}_hat *hat, const polymul_t *in)", lines)

    def _products(self, part: str) -> str:
        arguments = "(void *)c->leaf{0}, (const void *)a->leaf{0}, (const void *)b->leaf{0}"
        lines = [f"{name}_{part}({arguments.format(k)});" for k, name in enumerate(self.names)]
        return _function(f"{part}({_PRODUCTS})", lines)

    def _inverse(self) -> str:
        lines = [f"_Alignas(32) int16_t x[{len(self.primes)}][{self.length}];"]
        lines += (f"{x}_inverse(x[{k}], (void *)hat->leaf{k});" for k, x in enumerate(self.names))
        lines.append(self.edges.folded() if self.folds else self.edges.recombined())
        return _function("inverse(polymul_t *c, polymul_c_hat *hat)", lines)

    def _edges(self) -> str:
        head = ["/* Generated: from the ring to the rings of its inner kernels, and back. */"]
        head += ['#include "polymul.h"']
        head += (f'#include "{name}_polymul.h"' for name in self.names)
        parts = *map(self._forward, "ab"), *map(self._products, ["multiply", "accumulate"])
        return "\n".join([*head, "", *parts, self._inverse()])

    def _through(self, k: int, writes: Sequence[str], held: dict[str, list[Ints]]) -> Ints:
        """What the stages of an inner kernel that write these buffers make, by their maps."""
        stages = [one for one in self.sources[k].stages if one.buffers[0] in writes]
        for stage in stages:
            if set(stage.buffers[1:]) <= held.keys():
                held[stage.buffers[0]] = [centre(stage.expected(held)[0], self.primes[k])]
            if "a_hat" in stage.buffers[1:] and "a_hat" in held:
                break
        return held[writes[-1]][0]

    def _stages(self) -> Iterator[Stage]:
        ring, upper, inner = self.ring, self.strategy.tree, range(len(self.primes))
        for path, node in list(upper.walk()):
            upper = upper.grafted(path, Node(node.product)) if node in self.nodes else upper

        def forward(side: str) -> Stage:
            def expected(held: _Held) -> list[Ints]:
                operands = tree.forward(upper, side, held[side][0])
                return [self._through(k, [hat], {side: [x]}) for k, x in enumerate(operands)]

            hat = f"{side}_hat"
            ends = ([x for x in one.stages if x.buffers[0] == hat][-1] for one in self.sources)
            worst = [end.worst[0] for end in ends]
            return Stage(f"polymul_forward_{side}", (hat, side), self.primes, worst, expected)

        def products(held: _Held) -> list[Ints]:
            return [
                self._through(k, ["c_hat"], {x: [held[x][k]] for x in _HATS[:2]}) for k in inner
            ]

        def back(held: _Held) -> list[Ints]:
            results = [
                self._through(k, ["c_hat", "c"], {"c_hat": [held["c_hat"][k]]}) for k in inner
            ]
            return [tree.backward(upper, results)]

        yield from map(forward, "ab")
        firsts = (next(x for x in one.stages if x.buffers[0] == "c_hat") for one in self.sources)
        worst, hats = [first.worst[0] for first in firsts], ("c_hat", "a_hat", "b_hat")
        yield Stage("polymul_multiply", hats, self.primes, worst, products)
        largest = ring.q // 2 if ring.q % 2 else ring.q - 1
        yield Stage("polymul_inverse", ("c", "c_hat"), [ring.q], [largest], back, outputs=2)

    def source(self) -> Source:
        sizes = [one.layouts["a_hat"].itemsize // 2 for one in self.sources]
        hats = layout([("int16", size) for size in sizes])
        layouts, files = dict.fromkeys(_HATS, hats), native("portable/polymul.c")
        for name, one in zip(self.names, self.sources, strict=True):
            files |= _renamed(one.files, name)
        files |= {"polymul.h": header(self.strategy, layouts), "edges.c": self._edges()}
        own = 2 * len(sizes) * self.length + np.int32().itemsize * 2 * self.ring.n * self.folds
        inner = max(one.stack for one in self.sources)
        return Source(files, layouts, list(self._stages()), 2 * hats.itemsize + own + inner, True)


def composed(strategy: Strategy, inner: Callable[[Strategy], Source], long: bool) -> Source:
    """`inner` makes a kernel whose transformed values are one array of int16_t, or says why not.

    `long` is for a target without vectors, where a product of 64 bits costs no more than others.
    """
    return _Composed(strategy, inner, long).source()
