"""Transforms with fixed roots, order and scale, against the schemes' definitions in Sage."""

import json
import re
import subprocess

import pytest
from sage.all import GF, PolynomialRing

from ringlab import InputError, Transform
from ringlab.cli import main
from ringlab.kem.schemes import scheme
from ringlab.targets.library import Call
from support.oracle import operands, sage_products


def reverse(i, bits):
    return int(f"{i:0{bits}b}"[::-1], 2)


def remainders(q, a, degree, roots, scale=1):
    plain = PolynomialRing(GF(q), "x")
    whole, x = scale * plain(list(map(int, a))), plain.gen()
    rests = (whole % (x**degree - r) for r in roots)
    return [int(rest[i]) for rest in rests for i in range(degree)]


# The constants of the factors, in each scheme's order. NewHope evaluates at γ·ωⁱ.
ML_KEM = [17 ** (2 * reverse(i, 7) + 1) for i in range(128)]
NEWHOPE = [10968 * 3**i for i in range(512)]
ML_DSA = [1753 ** (2 * reverse(i, 8) + 1) for i in range(256)]
CASES = {
    "ML-KEM": ("kyber768", "cortex-m4", {"root": 17, "positive": True}, ML_KEM, 1),
    "NewHope": (
        "newhope512",
        "host",
        {"root": 10968, "order": "natural", "scale": "2^18"},
        NEWHOPE,
        2**18,
    ),
    "ML-DSA": ("8380417, x^256+1", "host", {"root": 1753, "scale": 2**32}, ML_DSA, 2**32),
    "trinomial": (
        "13, x^12-x^6+1",
        "host",
        {"root": 2, "order": [11, 1, 7, 5], "scale": -1},
        [2**11, 2, 2**7, 2**5],
        -1,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_the_five_operations_give_the_schemes_own_values(name):
    ring, target, options, roots, scale = CASES[name]
    transform = Transform(ring, target, **options)
    ring, q = transform.ring, transform.ring.q
    assert transform.tuned == (name == "ML-KEM")

    def values(a):
        found = remainders(q, a, ring.n // len(roots), roots, scale)
        return [v - q * (v > q // 2 and not options.get("positive")) for v in found]

    a, b = (x[:2] for x in operands(ring, False, 1))
    for u, v, product in zip(a, b, sage_products(ring, a, b), strict=True):
        u_hat, v_hat = values(u), values(v)
        assert transform.forward(u) == u_hat
        assert transform.multiply(u_hat, v_hat) == values(product)
        assert transform.accumulate(u_hat, u_hat, v_hat) == values(u + product)
        assert transform.inverse(u_hat) == u.tolist()
    unit = next(x for x in map(ring.sage(), operands(ring, False)[0].tolist()) if x.is_unit())
    assert transform.invert(values(unit.list())) == values((1 / unit).list())
    with pytest.raises(InputError, match="no inverse"):
        transform.invert(values([-roots[-1], *[0] * (transform.degree - 1), 1]))


def test_they_are_the_transforms_of_the_kems_that_give_the_known_answers():
    for name, case in ("ml-kem-768", "ML-KEM"), ("newhope512cca", "NewHope"):
        ring, _, options, _, scale = CASES[case]
        ours, own = Transform(ring, **options)._definition, scheme(name).transform
        [a, *_], _ = operands(ours.ring, False)
        assert not ((ours.values(a) - scale * own.values(a)) % ours.ring.q).any()


def test_the_path_does_not_depend_on_the_values_even_where_there_is_no_inverse():
    transform = Transform("kyber768", "cortex-m4", root=17, positive=True)
    rows = operands(transform.ring, False)[0].astype("int16")
    calls = [Call(f"polymul_ntt_{name}", "ca") for name in ("forward", "invert", "inverse")]
    calls.append(Call("polymul_ntt_accumulate", "caa"))
    traces = [
        transform._library.observe(calls, {"c": a, "a": a}).traces for a in (rows[0], 0 * rows[0])
    ]
    assert traces[0] == traces[1]
    assert len(set(traces[0])) == len(calls)


def test_it_tells_the_conventions_that_it_chose():
    t = Transform("97, x^8+1", layers=2, order="natural", scale="-2^2")
    assert (t.layers, t.degree, t.exponents, t.positive) == (2, 2, (1, 3, 5, 7), False)
    assert (pow(t.root, 4, 97), t.scale) == (96, 97 - 4)


def test_a_polynomial_or_a_short_message_does_not_pass_for_values():
    transform = Transform("97, x^8+1")
    x = transform.ring.sage().gen()
    for given in [1] * 7, x**7, (x**7).lift():
        with pytest.raises(InputError, match="a_hat must be a list or an array of 8 values"):
            transform.inverse(given)


@pytest.mark.slow
def test_the_avr_measures_what_fits_and_refuses_the_rest_at_once():
    assert min(Transform("40961, x^32+1", "avr").measure()["cycles"]) > 0
    with pytest.raises(InputError, match="too large for 16 kB"):
        Transform("40961, x^1024+1", "avr").forward([1])


def table(text, name):
    return [int(x) for x in re.search(rf"{name}\[\d+\] = {{(.*?)}}", text, re.S)[1].split(",")]


@pytest.mark.parametrize(
    ("options", "start", "rule"),
    [
        ({"order": "natural", "positive": True}, [1, 17, 289, 1584], "t(k) = k."),
        ({"positive": True}, [1, 1729, 2580, 3289], "t(k) = br(k), with br reversing 7 bits"),
        ({"scale": 2**16}, [-1044, -758, -359, -1517], "SCALE = 2285"),
    ],
)
def test_a_twiddle_table_states_its_derivation(options, start, rule):
    text = Transform("kyber768", root=17, **options).twiddles
    forward, back = table(text, "polymul_twiddles"), table(text, "polymul_inverse_twiddles")
    assert (forward[:4], len(forward)) == (start, 128)
    assert {x * y % 3329 for x, y in zip(forward, back, strict=True)} == {start[0] ** 2 % 3329}
    assert "ROOT = 17 has order 256 modulo 3329" in text
    assert rule in text


@pytest.mark.parametrize("ring", ["97, x^16-1", "97, x^16-x^8+1", "97, x^8+1"])
def test_butterflies_with_the_twiddles_end_at_the_base_roots(ring):
    transform = Transform(ring)
    plain, text = PolynomialRing(GF(97), "x"), transform.twiddles
    factors = {1: plain(list(transform.ring.modulus))}
    for k, twiddle in list(enumerate(table(text, "polymul_twiddles")))[1:]:
        factors[2 * k] = plain.gen() ** (factors[k].degree() // 2) - twiddle
        factors[2 * k + 1], rest = factors[k].quo_rem(factors[2 * k])
        assert rest == 0
    roots = table(text, "polymul_base_roots")
    assert [-factors[len(roots) + j][0] for j in range(len(roots))] == roots


@pytest.mark.parametrize(
    ("ring", "options", "message"),
    [
        ("newhope512", {"root": 7}, "7 has order 2048 mod 12289, not 1024; 49 would do"),
        ("kyber768", {"layers": 8}, "no 512th root of unity"),
        ("97, x^16-x^8+1", {"layers": 5}, "allows at most 4 layers"),
        ("97, x^8-x-1", {}, "a transform splits x.n − c or"),
        ("kyber768", {"scale": "3329**-1"}, "must not be 0"),
        ("kyber768", {"scale": 3329}, "must not be 0"),
        ("kyber768", {"order": "reversed"}, "bit-reversed, natural or a list"),
        ("17, x^4+1", {"order": "1,3,5,5"}, "each of the 4 exponents 1, 3, 5, 7 once"),
        ("8192, x^256+1", {}, "an odd prime q"),
        ("sntrup761", {}, "x⁷⁶¹ − x − 1"),
    ],
)
def test_conventions_that_cannot_be_met(ring, options, message):
    with pytest.raises(InputError, match=message):
        Transform(ring, **options)


@pytest.mark.slow
def test_an_exported_transform_checks_itself(tmp_path, capsys):
    def check():
        return subprocess.run(["make", "-C", tmp_path, "check"], capture_output=True).returncode

    line = ["export", str(tmp_path), "--ring", "97, x^8+1", "--layers", "2", "--order", "natural"]
    assert main(line) == 2
    assert "goes with --transform" in capsys.readouterr().err
    assert main([*line, "--twiddles"]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["twiddles.h"]
    assert (main([*line, "--transform", "--force"]), check()) == (0, 0)
    capsys.readouterr()
    assert main([*line, "--twiddles", "--force", "--positive", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["exponents"], data["positive"]) == ([1, 3, 5, 7], True)
    assert (tmp_path / "libpolymul.a").exists()
    constants = tmp_path / "ntt_constants.h"
    constants.write_text(constants.read_text().replace("RECIPROCAL (", "RECIPROCAL (1 + "))
    (tmp_path / "ntt.o").unlink()
    assert check() != 0
