"""The files that multiply by a product form f₁·f₂ + f₃, whose positions become addresses."""

from dataclasses import dataclass

from ringlab.kernels.avr import common
from ringlab.strategies.product_form import ProductForm

LANES = 7
"""How many sums stay in registers, at three bytes each."""


@dataclass(frozen=True)
class SparseMultiplier:
    """Takes a product form. If the assembly `suits` it, `files()` gives that with its constants."""

    form: ProductForm

    @property
    def rows(self) -> int:
        """n, rounded up to whole blocks of LANES coefficients."""
        return self.form.ring.n + -self.form.ring.n % LANES

    @property
    def most_terms(self) -> int:
        """The most terms in one sum. Those of f₂ and f₃ go into the same sum."""
        w1, w2, w3 = self.form.weights
        return max(w1, w2 + w3)

    @property
    def bias(self) -> int:
        """The multiple of q that keeps every sum positive, and so at most twice this."""
        return self.most_terms * self.form.ring.q

    @property
    def suits(self) -> bool:
        """Whether the ring is NTRU Prime's, and a byte can count the blocks and index table RT3."""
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
