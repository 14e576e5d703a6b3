"""A product form on the AVR, where a position may be an address."""

from dataclasses import dataclass

from ringlab.kernels.avr import common
from ringlab.strategies.product_form import ProductForm

LANES = 7
"""Sums in registers, of three bytes each."""


@dataclass(frozen=True)
class Plan:
    """The sizes of the code for one product form."""

    form: ProductForm

    @property
    def rows(self) -> int:
        """n, in whole blocks."""
        return self.form.ring.n + -self.form.ring.n % LANES

    @property
    def most_terms(self) -> int:
        """In one sum: f₂ and f₃ share theirs."""
        w1, w2, w3 = self.form.weights
        return max(w1, w2 + w3)

    @property
    def bias(self) -> int:
        """The multiple of q that keeps every sum positive, and so at most twice this."""
        return self.most_terms * self.form.ring.q

    @property
    def suits(self) -> bool:
        """A byte counts the blocks, and one indexes RT3."""
        own_ring = sorted(self.form.relation) == [(0, 1), (1, 1)]
        fits = self.rows // LANES < 256 and 2 * self.bias < 2**20
        return own_ring and fits and common.has_tables(self.form.ring)

    def files(self) -> dict[str, str]:
        return common.sources(
            self.form.ring,
            ["product_form/product_form.c", "product_form/sparse.S", "vectors.S"],
            LANES=LANES,
            ROWS=self.rows,
            MOST_TERMS=self.most_terms,
            BIAS=self.bias,
            **common.table_sizes(self.form.ring.q, 2 * self.bias),
        )
