"""ABCG20: the rings that were chosen for their NTT. The roots are the schemes' own."""

from ringlab.strategies.named.entry import Chain, Named, designed


def _ntt(layers: int, root: int) -> Chain:
    return lambda s: s.cooley_tukey(2, layers, root)


_CHAINS: dict[tuple[str, ...], Chain] = {
    ("kyber768", "newhopecompact512", "newhopecompact1024"): _ntt(7, 17),
    ("newhope512",): _ntt(9, 10968),
    ("newhope1024",): _ntt(10, 7),
    ("newhopecompact768",): lambda s: _ntt(6, 55)(s.split_trinomial()),
}

NAMED = [
    Named("ntt", rings, False, "ABCG20 §2", designed(chain, "abcg20"))
    for rings, chain in _CHAINS.items()
]
