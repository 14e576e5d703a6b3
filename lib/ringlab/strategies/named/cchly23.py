"""CCHLY23: NTRU and NTRU Prime with vector instructions."""

from ringlab.strategies.named.entry import Named, designed, plain, splits, toeplitz
from ringlab.strategies.strategy import Strategy

_761, _857, _1277, _677 = ("sntrup761",), ("sntrup857",), ("sntrup1277",), ("ntruhps2048677",)


def _good_thomas(s: Strategy) -> Strategy:
    blocks = s.lift(6984193).embed("x^1536-1").cut(4)
    return blocks.good_thomas(128, 3).cooley_tukey(2, layers=7).cooley_tukey(3)


def _good_rader(s: Strategy, p: int, width: int) -> Strategy:
    blocks = s.embed(f"x^{6 * p * width}-1").cut(width)
    return blocks.good_thomas(p, 3, 2).rader(p).cooley_tukey(3).cooley_tukey(2)


def _good_rader_outer(s: Strategy) -> Strategy:
    return _good_rader(s, 17, 16).toeplitz()


def _good_rader_bruun(s: Strategy) -> Strategy:
    # The constant is a square in even siblings only. The first six stay whole, so that the
    # others fill vectors of eight.
    groups = _good_rader(s, 17, 16).separate(lambda k: 2 if k < 6 else k % 2)
    return groups.branch(Strategy.cooley_tukey, Strategy.bruun, None)


def _good_schoenhage(s: Strategy, odd: int, width: int) -> Strategy:
    rings = s.embed(f"x^{32 * odd * width}-1").schoenhage(width)
    return rings.good_thomas(32, odd).symbolic_fft().cooley_tukey(odd)


def _truncated_rader(s: Strategy) -> Strategy:
    cyclotomic = "+".join(f"x^{96 * i}" for i in range(17))
    blocks = s.embed(cyclotomic).truncated_rader(17).cut(16).twist()
    signs = blocks.good_thomas(3, 2).cooley_tukey(3).cooley_tukey(2).separate(lambda k: k % 2)
    return signs.branch(lambda t: t.twist().cooley_tukey(), lambda t: t.twist(-1)).toeplitz()


def _schoenhage_nussbaumer(s: Strategy) -> Strategy:
    factors = "x^1024+1", "x^512-1"
    halves = s.embed("({})*({})".format(*factors)).split(*factors)
    return halves.schoenhage(32).symbolic_fft().nussbaumer(8).symbolic_fft()


def _toom_3422(s: Strategy) -> Strategy:
    return splits(splits(s.embed(720), "T3 T4").embed(64), "K2 K2")


def _by_39(s: Strategy, width: int) -> Strategy:
    return s.cut(width).twist().good_thomas(13, 3).rader(13).cooley_tukey(3)


def _truncated_1013(s: Strategy) -> Strategy:
    # (x^2496 − 1)/(x^312 + 1), split into its seven factors x^312 − ω_8^j.
    whole = s.embed("(x^1248+1)*(x^624+1)*(x^312-1)").split("x^1248+1", "x^624+1", "x^312-1")
    eighths = whole.branch(lambda t: t.cooley_tukey(2, layers=2), Strategy.cooley_tukey, None)
    return _by_39(eighths, 8)


def _truncated_1277(s: Strategy) -> Strategy:
    halves = s.embed("(x^2496+1)*(x^64-1)").split("x^2496+1", "x^64-1")
    return halves.branch(lambda t: _by_39(t, 64), None)


def _bruun_1277(s: Strategy) -> Strategy:
    quarters = _truncated_1277(s).branch(lambda t: t.bruun(layers=2), Strategy.cooley_tukey)
    return quarters.embed().karatsuba()


_TABLE_11 = {
    "ntruhps2048509": (512, "T4 K2 K2 K2 K2"),
    "ntruhps2048677": (720, "T5 T3 T3 K2"),
    "ntruhrss701": (720, "T5 K3 K3 K2"),
    "ntruhps4096821": (864, "T4 T3 K3 K2"),
    "ntruhps40961229": (1280, "T5 K2 K2 K2 K2 K2"),
    "ntruhrss1373": (1440, "T3 T3 K2 K2 K2 K2"),
}
_PROPOSED = "CCHLY23 Table 12, proposed"

NAMED = [
    Named("good-thomas", (*_761, *_677), True, "CCHLY23 §5.1", _good_thomas),
    Named("good-rader-outer", _761, False, "CCHLY23 §5.3.2", _good_rader_outer),
    Named("good-rader-bruun", _761, False, "CCHLY23 §5.3.2", _good_rader_bruun),
    Named(
        "good-schoenhage-bruun",
        _761,
        False,
        "CCHLY23 §5.3.1",
        lambda s: _good_schoenhage(s, 3, 16).bruun(layers=2),
    ),
    Named("truncated-rader", _761, False, "CCHLY23 §5.3.2, proposed", _truncated_rader),
    Named(
        "good-rader-1530", _761, False, "CCHLY23 §5.3.2, proposed", lambda s: _good_rader(s, 17, 15)
    ),
    Named("schoenhage-nussbaumer", _761, False, "CCHLY23 §5.3.1, baseline", _schoenhage_nussbaumer),
    Named("toom-3-4-2-2", _677, False, "CCHLY23 §5.2.1, baseline", _toom_3422),
    *(
        Named(name, (ring,), False, source, designed(form(*chain), "cchly23"))
        for ring, chain in _TABLE_11.items()
        for source in ["CCHLY23 §5.2" if ring in _677 else "CCHLY23 Table 11, proposed"]
        for name, form in [("toeplitz-tc", toeplitz), ("toom-cook", plain)]
    ),
    # Each proposal ends in vector-by-scalar products (Toeplitz forms) or vector-by-vector ones.
    Named("good-rader-outer", _857, False, _PROPOSED, lambda s: _good_rader(s, 41, 8).toeplitz()),
    Named("good-rader", _857, False, _PROPOSED, lambda s: _good_rader(s, 41, 8)),
    Named(
        "good-schoenhage-outer",
        _857,
        False,
        _PROPOSED,
        lambda s: _good_schoenhage(s, 7, 8).toeplitz(),
    ),
    Named(
        "good-schoenhage-bruun", _857, False, _PROPOSED, lambda s: _good_schoenhage(s, 7, 8).bruun()
    ),
    Named(
        "good-rader-outer",
        ("sntrup1013",),
        False,
        _PROPOSED,
        lambda s: _truncated_1013(s).toeplitz(),
    ),
    Named("good-rader", ("sntrup1013",), False, _PROPOSED, _truncated_1013),
    Named(
        "good-rader-toeplitz",
        _1277,
        False,
        _PROPOSED,
        lambda s: _truncated_1277(s).toeplitz().toom(4),
    ),
    Named("good-rader-bruun", _1277, False, _PROPOSED, _bruun_1277),
]
