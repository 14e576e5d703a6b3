"""What is particular to NTRU Prime. test_kems.py has the known answers."""

import random
from functools import cache
from itertools import chain

import numpy as np
import pytest
from pqcrypto.kem import sntrup_761

from ringlab import InputError
from ringlab.kem import Drbg, Kem, ntru_prime, record_seed, scheme
from ringlab.kem.ntru_prime.common import centred, hashed
from ringlab.kem.ntru_prime.encoding import MixedRadixEncoding
from ringlab.kem.ntru_prime.streamlined import inverse
from ringlab.kem.packing import pieces, unpack
from ringlab.targets.library import Call

STREAMLINED = [one.name for one in ntru_prime.SCHEMES if one.name.startswith("sntrup")]
PRODUCT_FORM = "product-form"
RETRIED = 87
"""A record of sntrup1013 whose first g is no unit."""
EMULATED = [
    ("sntrup761", "cortex-m4", "speed"),
    ("sntrup1013", "cortex-m4", PRODUCT_FORM),
    ("sntrup761", "cortex-a72", "speed"),
    ("sntrup653", "avr", PRODUCT_FORM),
]
BUILDS = [("sntrup761", "host", "speed"), *EMULATED]
"""Each costs seconds, so the tests share these few."""


_built = cache(Kem)


def built(name, target="host", variant="speed"):
    return _built(name, target, None, variant)


@cache
def keys(name):
    return built(name).keygen(Drbg(record_seed()))


@cache
def exchange(name, target, variant, record):
    return built(name, target, variant).exchange(record_seed(record))


def called(kem, symbol, *rows):
    """The first argument of a C function after it ran, for each row of arguments."""

    def buffer(x):
        if isinstance(x, bytes):
            return np.frombuffer(x, np.uint8)
        return np.pad(np.array(x, np.int16), (0, 1536 - len(x)))

    names = [[f"x{i}_{j}" for j in range(len(row))] for i, row in enumerate(rows)]
    given = dict(zip(chain(*names), map(buffer, chain(*rows)), strict=True))
    after = kem._library.run([Call(symbol, row) for row in names], given)
    return [
        after[row[0]].tobytes() if isinstance(first, bytes) else after[row[0]].tolist()
        for row, (first, *_) in zip(names, rows, strict=True)
    ]


def padded(coefficients):
    return coefficients + [0] * (1536 - len(coefficients))


def drawn(n, size, seed=0):
    return np.random.default_rng(seed).integers(-size, size + 1, n).tolist()


def test_the_encoding_of_three_digits_by_hand():
    # 5 + 1000·7 sheds 93 and leaves 27 below 3907; 27 + 3907·9 sheds 118 and leaves 137.
    assert MixedRadixEncoding(3, 1000).encode([5, 7, 9]) == bytes([93, 118, 137, 0])
    assert MixedRadixEncoding(3, 1000).decode(bytes([93, 118, 137, 0])) == [5, 7, 9]


@pytest.mark.parametrize("name", STREAMLINED)
def test_the_plan_divides_exactly_and_needs_one_subtraction(name):
    for encoding in scheme(name).full, scheme(name).rounded:
        runs, length = encoding.runs()
        for pairs, joined, count, low, high, shed, shift, reciprocal in runs:
            largest = -(-low * high // 256**shed) * 256**shed - 1
            assert reciprocal < 2**32
            assert 0 <= (reciprocal * low - 2 ** (32 + shift)) * largest < 2 ** (32 + shift)
            assert high == 1 or largest < 2 * low * high
            assert pairs + 2 * count <= joined <= length - count


@pytest.mark.slow
@pytest.mark.parametrize(("name", "target", "variant"), BUILDS)
@pytest.mark.parametrize("kind", ["full", "rounded"])
def test_the_encoders_agree_with_sage_on_extremes_and_on_any_string(name, target, variant, kind):
    kem, s = built(name, target, variant), scheme(name)
    size, half = getattr(s, kind).size, s.q // 2
    values = [[half] * s.p, [-half] * s.p, drawn(s.p, half)]
    strings = [getattr(s, f"encode_{kind}")(s.Rq(a)) for a in values]
    assert called(kem, f"encode_{kind}", *((bytes(size), a) for a in values)) == strings
    strings += [b"\xff" * size, random.Random(0).randbytes(size)]
    decoded = [centred(getattr(s, f"decode_{kind}")(data)) for data in strings]
    assert called(kem, f"decode_{kind}", *(([7] * s.p, x) for x in strings)) == [
        padded(a) for a in decoded
    ]
    assert np.abs(np.subtract(decoded[:3], values)).max() == (kind == "rounded")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "target", "variant"), BUILDS[:2])
def test_the_inverse_modulo_q_also_where_the_division_steps_are_irregular(name, target, variant):
    s = scheme(name)
    top = [0] * (s.p - 1) + [1]
    values = [[1], [0, -1], top, [1] * s.p, [1, *top[1:]], drawn(s.p, s.q // 6)]
    found = called(built(name, target, variant), "invert_modq", *((a,) for a in values))
    for a, b in zip(values, found, strict=True):
        assert 3 * s.Rq(a) * s.Rq(b) == 1
        assert b == padded(centred(s.Rq(b)))


@pytest.mark.parametrize(("name", "target", "variant"), BUILDS)
def test_the_product_in_r3_on_its_largest_sums(name, target, variant):
    s = scheme(name)
    values = [[1] * s.p, [-1] * s.p, drawn(s.p, 1, 1), drawn(s.p, 1, 2)]
    pairs = [(values[i], values[j]) for i, j in [(0, 0), (1, 1), (0, 1), (2, 3)]]
    expected = [padded(centred(s.R3(a) * s.R3(b))) for a, b in pairs]
    assert called(built(name, target, variant), "r3mul", *pairs) == expected


def test_g_is_drawn_again_until_it_is_a_unit():
    s, size = scheme("sntrup761"), 4 * 761
    factor = min((f for f, _ in s.R3.modulus().factor()), key=lambda f: f.degree())
    bad = [centred(s.R3(g)) for g in (0, factor)]
    assert [inverse(s.R3(g)) for g in bad] == [None, None]
    tape = [np.array([(c + 1) * 400_000_000 for c in g], "<u4").tobytes() for g in bad]
    assert [s.small(data) for data in tape] == bad

    class Unlucky(Drbg):
        def __call__(self, n):
            return self.first.pop() if self.first and n == size else super().__call__(n)

    for version in s, built(s.name):
        generator = Unlucky(record_seed())
        generator.first = list(tape)
        assert version.keygen(generator) == keys(s.name)


@pytest.mark.parametrize("version", [scheme, built])
def test_a_wrong_weight_is_replaced_by_the_fixed_polynomial(version):
    s, (pk, sk) = scheme("sntrup761"), keys("sntrup761")
    decaps, rho = version(s.name).decaps, sk[-32 - s.small_bytes : -32]
    for weight in s.w - 1, s.w, s.w + 1:
        ct, r_hash = s.encrypt(s.Rq([-1] * weight), pk, hashed(4, pk))
        accepted, rejected = hashed(1, r_hash, ct), hashed(0, hashed(3, rho), ct)
        assert decaps(sk, ct) == (accepted if weight == s.w else rejected)
    # With f = 0 everything decrypts to weight 0, so only the fixed polynomial is accepted.
    ct, r_hash = s.encrypt(s.Rq([1] * s.w), pk, hashed(4, pk))
    assert decaps(s.encode_small(s.Rq(0)) + sk[s.small_bytes :], ct) == hashed(1, r_hash, ct)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sntrup761", "ntrulpr761"])
def test_another_spelling_or_a_changed_byte_anywhere_is_rejected(name):
    s, kem, (pk, sk) = scheme(name), built(name), keys(name)
    ct, ss = kem.encaps(pk, Drbg(record_seed(1)))
    last, size = s.rounded.levels[-1][0], s.rounded.size
    digit = int.from_bytes(ct[size - last.shed : size], "little") + last.low
    respelt = ct[: size - last.shed] + digit.to_bytes(last.shed, "little") + ct[size:]
    assert s.rounded.decode(respelt) == s.rounded.decode(ct)
    places = [size - 1, size, *range(len(ct) - 4, len(ct))]
    for other in respelt, *(ct[:i] + bytes([ct[i] ^ 128]) + ct[i + 1 :] for i in places):
        assert kem.decaps(sk, other) == s.decaps(sk, other) != ss
        assert kem.decaps(sk, other) != kem.decaps(
            sk[:-33] + bytes([sk[-33] ^ 1]) + sk[-32:], other
        )


@pytest.mark.parametrize("name", [name.replace("sntrup", "ntrulpr") for name in STREAMLINED])
def test_top_and_right_survive_the_worst_noise(name):
    s = scheme(name)
    assert {s.top(c) for c in range(-(s.q // 2), s.q // 2 + 1)} == set(range(16))
    errors = [s.right(s.top(c)) - c for c in range(-(s.q // 2), s.q // 2 + 1)]
    assert min(errors) >= 0
    assert s.q >= 16 * s.w + 2 * max(errors) + 3


@pytest.mark.parametrize("name", ["sntrup761", "ntrulpr761"])
@pytest.mark.parametrize("version", [scheme, built])
def test_a_secret_key_that_is_not_ternary_is_refused(name, version):
    sizes = scheme(name).sizes()
    with pytest.raises(InputError, match="not ternary"):
        version(name).decaps(b"\xff" * sizes.sk, bytes(sizes.ct))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "target"), [("sntrup1013", "cortex-m4"), ("sntrup653", "avr")])
def test_product_form_keys_are_those_of_sage_and_take_ordinary_ciphertexts(name, target):
    s, made = scheme(name), exchange(name, target, PRODUCT_FORM, 0)
    generator = Drbg(record_seed())
    assert s.keygen(generator, PRODUCT_FORM) == (made.pk, made.sk)
    assert s.encaps(made.pk, generator) == (made.ct, made.ss)
    assert s.decaps(made.sk, made.ct, PRODUCT_FORM) == made.ss
    other = made.ct[::-1]
    rejection = built(s.name, target, PRODUCT_FORM).decaps(made.sk, other)
    assert rejection == s.decaps(made.sk, other, PRODUCT_FORM) != made.ss


def test_product_form_positions_stay_distinct_when_every_draw_collides():
    s = scheme("sntrup1013")

    class Colliding(Drbg):
        def __call__(self, n):
            return b"\xff" * n if n == 4 * sum(s.weights) else super().__call__(n)

    _, sk = built(s.name, "cortex-m4", PRODUCT_FORM).keygen(Colliding(record_seed()))
    assert sk == s.keygen(Colliding(record_seed()), PRODUCT_FORM)[1]
    for part, weight in zip(pieces(sk, (2 * n for n in s.weights)), s.weights, strict=True):
        assert unpack(part, 16) == [s.p - 1, *range(weight - 1)]


@pytest.mark.parametrize("start", [b"\x8d\x02", bytes(4)])
def test_a_product_form_key_with_a_stray_position_is_refused(start):
    made = exchange("sntrup653", "avr", PRODUCT_FORM, 0)
    with pytest.raises(InputError, match="distinct and below 653"):
        built("sntrup653", "avr", PRODUCT_FORM).decaps(start + made.sk[len(start) :], made.ct)


@pytest.mark.parametrize("version", [scheme, built])
def test_keys_are_exchanged_with_pqcrypto_in_both_directions(version):
    ours, generator = version("sntrup761"), Drbg(record_seed(2))
    pk, sk = ours.keygen(generator)
    ct, ss = sntrup_761.encaps(pk)
    assert ours.decaps(sk, ct) == ss
    pk, sk = sntrup_761.keygen()
    ct, ss = ours.encaps(pk, generator)
    assert sntrup_761.decaps(sk, ct) == ss
    assert sntrup_761.decaps(sk, ct[::-1]) == ours.decaps(sk, ct[::-1]) != ss


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "target", "variant"),
    [*EMULATED, ("ntrulpr761", "cortex-m4", "speed"), ("ntrulpr761", "cortex-a72", "speed")],
)
def test_no_trace_depends_on_a_secret(name, target, variant):
    one, other = (exchange(name, target, variant, record) for record in (0, 1))
    assert one.sk != other.sk
    assert list(one.traces) == ["keygen", "encaps", "decaps"]
    assert one.traces == other.traces
    assert built(name, target, variant).decaps_trace(one.sk, other.ct) == one.traces["decaps"]
    if variant == "speed":
        generator = Drbg(record_seed())
        assert scheme(name).keygen(generator) == (one.pk, one.sk)
        assert scheme(name).encaps(one.pk, generator) == (one.ct, one.ss)


@pytest.mark.slow
def test_the_one_public_retry_shows_in_the_draws_and_in_key_generation_alone():
    plain, retried = (exchange("sntrup1013", "cortex-m4", PRODUCT_FORM, i) for i in (0, RETRIED))
    assert retried.draws["keygen"] == [4 * 1013, *plain.draws["keygen"]]
    assert [key for key in plain.traces if plain.traces[key] != retried.traces[key]] == ["keygen"]


@pytest.mark.slow
def test_the_traces_would_show_a_branch_on_the_weight():
    kem, made = Kem("sntrup761", "cortex-m4"), exchange("sntrup761", "cortex-m4", "speed", 0)
    kem.files = dict(built("sntrup761", "cortex-m4").files)
    masked = "int16_t wrong = is_wrong;"
    assert masked in kem.files["sntrup.c"]
    kem.files["sntrup.c"] = kem.files["sntrup.c"].replace(masked, f"{masked} if (!wrong) return;")
    assert kem.decaps(made.sk, made.ct) == made.ss
    assert kem.decaps_trace(made.sk, made.ct) != kem.decaps_trace(made.sk, made.ct[::-1])
