"""Our own strategies for cores without vectors, above all the Cortex-M4."""

from ringlab.strategies.named.entry import Chain, Named, designed, toeplitz
from ringlab.strategies.strategy import Strategy


def _good_1440(prime: int) -> Chain:
    return lambda s: (
        s.lift(prime)
        .embed("x^1440-1")
        .good_thomas(32, 9, 5)
        .cooley_tukey(2, layers=5)
        .cooley_tukey(3, layers=2)
    )


def _mirrored_1530(s: Strategy) -> Strategy:
    rotated = s.embed("x^1530-1").rotate(4 * 90)
    return rotated.rader(17).cooley_tukey(3, layers=2)


def _ntt(layers: int, root: int | None = None) -> Chain:
    return designed(lambda s: s.cooley_tukey(2, layers, root), "spans")


NAMED = [
    # Where a larger base product fits the registers, it costs less than one more pass of layers.
    Named("ntt-plantard", ("kyber768", "newhope512", "newhopecompact512"), False, "ours", _ntt(6)),
    Named("ntt-plantard", ("newhope1024",), False, "ours", _ntt(7)),
    Named("ntt-plantard", ("newhopecompact1024",), False, "ours", _ntt(7, 17)),
    Named(
        "ntt-plantard",
        ("newhopecompact768",),
        False,
        "ours",
        designed(lambda s: s.split_trinomial().cooley_tukey(2, 6, 55), "spans"),
    ),
    # A KEM transmits the values of its own transform, so there no layer can be left out.
    Named("ntt-plantard-full", ("kyber768", "newhopecompact512"), False, "ours", _ntt(7, 17)),
    Named("ntt-plantard-full", ("newhope512",), False, "ours", _ntt(9, 10968)),
    Named("ntt-plantard-full", ("newhope1024",), False, "ours", _ntt(10, 7)),
    # An operand fills nine of the 17 rows. Rotated by four, they lie on both sides of row 0.
    Named("mirrored-1530", ("sntrup761",), False, "ours", _mirrored_1530),
    # A prime with room above the lift's bound spares the fold a reduction. For 701 none fits.
    Named("good-1440", ("ntruhps2048677",), True, "ours", _good_1440(1500769)),
    Named("good-1440", ("ntruhrss701",), True, "ours", _good_1440(5764609)),
    # KPC22 keeps one chain for q = 2¹¹ and q = 2¹³. Toom-3 spends the bits that a ring has left.
    Named("tmvp-toom-3", ("ntruhps2048677",), False, "ours", toeplitz(720, "T4 T3 T3 K2")),
    Named("tmvp-toom-3", ("ntruhrss701",), False, "ours", toeplitz(702, "T3 T3 T3 K2")),
    Named("tmvp-toom-3", ("ntruhps4096821",), False, "ours", toeplitz(864, "T4 T3 K3 K2")),
    # With no Toom, b stays so small that one long multiplication can make four products.
    Named("tmvp-lanes", ("ntruhps2048509",), True, "ours", toeplitz(512, "K2 K2 K2")),
    # The schoolbook method needs no scratch space, so with it NTRU fits in the AVR's 16 kB.
    Named(
        "schoolbook",
        ("ntruhps2048509", "ntruhps2048677", "ntruhrss701", "ntruhps4096821"),
        False,
        "ours",
        lambda s: s,
    ),
]
