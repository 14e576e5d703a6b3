"""Below 16 coefficients: transpose, so that each lane has a ring of its own, and carry on."""

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.compiler.machines.avx2 import Avx2
from ringlab.kernels.vector.blocks.place import LANES, Place
from ringlab.operators.products import Product

_HALF = LANES // 2


def positions(product: Product) -> Ints:
    """Where each entry goes when 16 siblings at a time are laid side by side."""
    width = product.b_size // product.count
    return np.arange(product.b_size).reshape(-1, width, LANES).swapaxes(1, 2).ravel()


def transpose(f: Avx2, product: Product, source: Place, target: Place, back: bool = False) -> None:
    """Move the entries to their `positions`, or back from there."""
    width = product.b_size // product.count
    for group, tile in f.loop(product.count // LANES, width // LANES):
        start = LANES * width * group
        apart = [start + LANES * tile + width * i for i in range(LANES)]
        together = [start + LANES * (LANES * tile + i) for i in range(LANES)]
        reads, writes = (together, apart) if back else (apart, together)
        for half in 0, 1:
            pairs = zip(reads[:_HALF], reads[_HALF:], strict=True)
            rows = [f.zip(source.load(f, i), source.load(f, j), _HALF)[half] for i, j in pairs]
            for _ in range(3):
                rows = [x for i in range(4) for x in f.zip_halves(rows[i], rows[i + 4])]
            for at, row in zip(writes[_HALF * half :], rows, strict=False):
                target.store(f, at, row)
