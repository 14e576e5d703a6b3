"""Our own strategies for Neon modulo an odd q."""

from ringlab.strategies.named.entry import Named
from ringlab.strategies.strategy import Strategy


def _truncated_good_rader(s: Strategy) -> Strategy:
    # As few rings as `truncated-rader` has, and as few twists as `good-rader-outer`: none.
    sixes = s.embed("+".join(f"x^{96 * i}" for i in range(17))).good_rader(17, 6)
    return sixes.good_thomas(3, 2).cooley_tukey(3).cooley_tukey(2).toeplitz().karatsuba()


NAMED = [Named("truncated-good-rader", ("sntrup761",), False, "ours", _truncated_good_rader)]
