"""Our own strategies, which no paper has."""

from ringlab.strategies.named.entry import Named, toeplitz

NAMED = [
    # KPC22 keeps one chain for q = 2¹¹ and q = 2¹³. Toom-3 spends the bits that a ring has left.
    Named("tmvp-toom-3", ("ntruhps2048677",), False, "ours", toeplitz(720, "T4 T3 T3 K2")),
    Named("tmvp-toom-3", ("ntruhrss701",), False, "ours", toeplitz(702, "T3 T3 T3 K2")),
    Named("tmvp-toom-3", ("ntruhps4096821",), False, "ours", toeplitz(864, "T4 T3 K3 K2")),
    # With no Toom, b stays so small that one long multiplication can make four products.
    Named("tmvp-lanes", ("ntruhps2048509",), True, "ours", toeplitz(512, "K2 K2 K2")),
]
