"""The kernels on the AVR: products, stages, ranges, equal cycles, and what does not fit."""

import json
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import InputError, Kernel, NotApplicable, Ring, RinglabError, Strategy
from ringlab.cli import main
from ringlab.errors import TooLarge
from ringlab.files.positions import read_positions
from ringlab.kernels import catalogue
from ringlab.kernels.avr import common, karatsuba
from ringlab.kernels.kernel import variant
from ringlab.kernels.product_form import ProductFormKernel
from ringlab.strategies.named import cdg19
from ringlab.strategies.product_form import ProductForm
from ringlab.targets.avr import Avr
from ringlab.targets.cache import native
from ringlab.targets.library import Call
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

DEGREES = 653, 761, 857
TUNED = [
    *((f"sntrup{p}", name) for p in DEGREES for name in ("karatsuba", "four-russians")),
    *((f"3, x^{p}-x-1", "karatsuba") for p in DEGREES),
]


@cache
def named(ring, name):
    return Kernel.named(ring, name, "avr", small=name == "four-russians")


def products_and_cycles(kernel, buffers):
    """One call for each set of buffers."""
    given = {f"{n}{i}": one[n] for i, one in enumerate(buffers) for n in "cab"}
    calls = [Call("polymul", [f"{n}{i}" for n in "cab"]) for i in range(len(buffers))]
    seen = kernel._library.observe(calls, given)
    return [seen.buffers[call.buffers[0]][: kernel.ring.n] for call in calls], set(seen.traces)


def assert_right_in_constant_time(kernel, a, b):
    c, cycles = products_and_cycles(kernel, list(map(kernel._buffers, a, b)))
    np.testing.assert_array_equal(c, sage_products(kernel.ring, a, b))
    assert len(cycles) == 1


def worst_operands(kernel):
    """Random and extreme rows. As an unsigned value −1 is the largest, and so is 0 once negated."""
    a, b = (x[[0, 1, 2, -1]] for x in operands(kernel.ring, kernel.small, 1))
    ones = np.ones_like(a[:1])
    return np.vstack([-ones, 0 * ones, a]), np.vstack([-ones, -ones, b])


def edited(kernel, file, old, new):
    assert old in kernel.files[file]
    files = kernel.files | {file: kernel.files[file].replace(old, new)}
    return variant(kernel, "edited", replace(kernel._source, files=files))


def constant(kernel, name):
    lines = map(str.split, kernel.files["constants.h"].splitlines())
    return next(int(value) for _, key, value in lines if key == name)


@pytest.mark.slow
@pytest.mark.parametrize(("ring", "name"), TUNED)
def test_sages_product_in_constant_time(ring, name):
    kernel = named(ring, name)
    assert kernel.tuned
    assert_right_in_constant_time(kernel, *worst_operands(kernel))


@pytest.mark.slow
@pytest.mark.parametrize(("ring", "name"), [case for case in TUNED if "857" in case[0]])
def test_stages_and_sums_of_products(ring, name):
    kernel = named(ring, name)
    a, b = (x[[0, 2]] for x in worst_operands(kernel))
    stages = kernel.stages(a, b)
    assert stages["agrees"] == stages["within"] == [True] * 4
    expected = kernel.ring.representatives(sage_products(kernel.ring, a, b).sum(axis=0))
    np.testing.assert_array_equal(sum_of_products(kernel, a, b)[:857], expected)


@pytest.mark.parametrize(
    ("ring", "name", "cycles", "code"),
    [
        ("sntrup653", "karatsuba", 5_000_000, 2230),
        ("3, x^653-x-1", "karatsuba", 1_100_000, 1510),
        ("sntrup653", "product-form", 650_000, 2812),
        ("sntrup653", "four-russians", 1_500_000, 2230),
    ],
)
def test_it_is_faster_and_smaller_than_table_2(ring, name, cycles, code):
    found = named(ring, name).measure()
    assert found.cycles <= cycles
    assert found.code <= code
    assert (found.basis, found.static) == ("simulated", 0)
    assert sum(found.stages.values()) == sum(found.functions.values()) == found.cycles
    assert 0 < found.stack - named(ring, name)._source.stack < 300


def test_a_wrong_stage_and_a_leak_are_noticed():
    kernel = named("sntrup653", "four-russians")
    a, b = worst_operands(kernel)
    wrong = edited(kernel, "rows.S", "65536 % Q", "65535 % Q")
    assert wrong.stages(a[2], b[2])["agrees"] == [True, True, False, True]
    leaky = edited(kernel, "rows.S", "brcc . + 0", "")
    assert len(products_and_cycles(leaky, list(map(leaky._buffers, a[:3], b[:3])))[1]) > 1


@pytest.mark.parametrize("p", DEGREES)
def test_the_tables_cover_every_sum(p):
    dense, small, sparse = (
        named(f"sntrup{p}", name) for name in ("karatsuba", "four-russians", "product-form")
    )
    q, (w1, w2, w3) = dense.ring.q, sparse.form.weights
    assert -(-p // 32) * (q - 1) ** 2 < constant(dense, "RT1_ENTRIES") << 24
    assert 2 * (q - 1) + 0xFFFF < constant(dense, "RT3_ENTRIES") << 12 <= 2**17
    assert 3 * 0xFFFF + q // 2 < constant(small, "RT3_ENTRIES") << 12
    assert 0xFFFF + constant(small, "LANES") * q - 2**16 + 2**16 % q <= 0xFFFF
    assert constant(sparse, "BIAS") == max(w1, w2 + w3) * q
    assert 2 * constant(sparse, "BIAS") < constant(sparse, "RT3_ENTRIES") << 12
    # Line 8 subtracts q once.
    assert 0xFFF + q - 1 < 2 * q
    assert 4 * constant(named(f"3, x^{p}-x-1", "karatsuba"), "LEAF") < 256


REDUCER = """
#include "modulo_q.inc"
FUNCTION reduce
  movw XL, 22
  LOAD 18, X, 4
  movw XL, 24
  clr 22
  REDUCE 24, 18, 22
  STORE X, 24, 2
  clr 1
END reduce
"""


@pytest.mark.slow
@pytest.mark.parametrize("p", DEGREES)
def test_algorithm_1_on_every_entry_of_its_tables(p):
    ring, random = Ring(f"sntrup{p}"), np.random.default_rng(p)
    largest = -(-p // 32) * (ring.q - 1) ** 2
    files = common.sources(ring, [], **common.table_sizes(ring.q, 0, largest))
    s = random.integers(0, largest, 5000)
    s = np.r_[0, largest, s, s | 0xFFFF, s - s % ring.q, s - s % ring.q + ring.q - 1]
    s = s[s <= largest].astype(np.uint32)
    assert len(set(s >> 24)) == (largest >> 24) + 1
    assert len(set(s >> 16 & 255)) == 256
    buffers = {f"{n}{i}": s[i : i + 1] * (n == "s") for i in range(len(s)) for n in "rs"}
    calls = [Call("reduce", [f"r{i}", f"s{i}"]) for i in range(len(s))]
    after, report = Avr(files | {"reduce.S": REDUCER}).metered(calls, buffers)
    np.testing.assert_array_equal([after[f"r{i}"][0] for i in range(len(s))], s % ring.q)
    assert len({call.cycles for call in report.calls}) == 1


def test_the_papers_32_entries_fail_for_857():
    kernel, minus = named("sntrup857", "karatsuba"), -np.ones((1, 857), int)
    printed = edited(kernel, "constants.h", "RT1_ENTRIES 43", "RT1_ENTRIES 32")
    assert (printed(minus, minus) != sage_products(kernel.ring, minus, minus)).any()


@pytest.mark.slow
@pytest.mark.parametrize("method", karatsuba.METHODS)
@pytest.mark.parametrize("ring", ["5167, x^53-x-1", "3, x^37-x-1", "3, x^131-x-1"])
def test_every_leaf_of_the_design_search(ring, method):
    strategy = cdg19.karatsuba(1, karatsuba.width(Ring(ring), method))(Strategy(ring))
    kernel = variant(Kernel(strategy, "avr"), method, karatsuba.source(strategy, method))
    assert_right_in_constant_time(kernel, *worst_operands(kernel))


def test_leaves_that_the_code_cannot_do():
    strategy = cdg19.karatsuba(5)(Strategy("sntrup653"))
    with pytest.raises(NotApplicable, match=r"multiple of 2 .* here they have 21"):
        karatsuba.source(strategy, "hybrid")
    with pytest.raises(InputError, match="no leaf is named 'comba'"):
        karatsuba.source(strategy, "comba")


def crowded(form, start, step, sign):
    return [[(start + step * k, sign) for k in range(weight)] for weight in form.weights]


@pytest.mark.slow
@pytest.mark.parametrize("p", DEGREES)
def test_product_form_at_any_positions_in_constant_time(p):
    kernel = named(f"sntrup{p}", "product-form")
    form, (a, _) = kernel.form, worst_operands(named(f"sntrup{p}", "karatsuba"))
    b = [form.sample(1), *(crowded(form, *at, s) for at in [(0, 1), (p - 1, -1)] for s in (1, -1))]
    pairs = [(u, v) for u in a[:4] for v in b]
    c, cycles = products_and_cycles(kernel, [kernel._buffers(*pair) for pair in pairs])
    dense = [form.expand(v) for _, v in pairs]
    np.testing.assert_array_equal(c, sage_products(form.ring, [u for u, _ in pairs], dense))
    assert kernel.tuned
    assert len(cycles) == 1


@pytest.mark.slow
def test_product_forms_stages_are_shifts_of_one_array():
    kernel = named("sntrup653", "product-form")
    ring, [a, *_], b = kernel.ring, operands(kernel.ring, False)[0], kernel.form.sample()
    calls = [Call("polymul_forward_a", ["a_hat", "a"]), Call("polymul_forward_b", ["b_hat", "b"])]
    calls += [Call("polymul_multiply", ["c_hat", "a_hat", "b_hat"])]
    read = kernel._library.run(calls, kernel._buffers(a, b))
    shifted = sage_products(ring, [a] * 653, np.eye(653, dtype=int)) % ring.q
    windows = [read["a_hat"][652 - j :][:653] for j in range(653)]
    np.testing.assert_array_equal(windows, np.roll(shifted, -1, axis=1))
    [c] = sage_products(ring, [a], [kernel.form.expand(b)]) % ring.q
    np.testing.assert_array_equal(read["c_hat"][:653], np.roll(c, -1))


def test_other_product_forms_are_portable_c():
    form = ProductForm("2048, x^101-1", (4, 4, 2))
    kernel, (a, _) = ProductFormKernel(form, "avr"), operands(form.ring, False, 1)
    assert not kernel.tuned
    np.testing.assert_array_equal(kernel(a, form.sample()), form.multiply(a, form.sample()))


@pytest.mark.slow
def test_product_form_on_the_command_line(tmp_path, capsys):
    def run(*words):
        status = main([*words, "--ring", "ntrulpr653", "--target", "avr"])
        return status, *capsys.readouterr()

    form = named("sntrup653", "product-form").form
    b = [[(0, -1), *part[1:]] for part in form.sample(3)]
    lines = (" ".join(f"{'+-'[sign < 0]}{j}" for j, sign in part) for part in b)
    (tmp_path / "a").write_text("0 0 7")
    (tmp_path / "b").write_text("# a key\n" + "\n".join(lines))
    (tmp_path / "pairs").write_text(repr(b))
    for file in "b", "pairs":
        status, out, _ = run(
            "multiply", f"{tmp_path}/a", f"{tmp_path}/{file}", "--kernel=product-form"
        )
        assert (status, list(map(int, out.split()))) == (0, form.multiply([0, 0, 7], b))
    status, _, error = run("multiply", f"{tmp_path}/a", f"{tmp_path}/a", "--kernel=product-form")
    assert status == 2
    assert "three lines of signed positions" in error

    rows = {row["name"]: row for row in json.loads(run("kernels", "--json")[1])}
    assert rows["product-form"]["tuned"]
    assert [name for name, row in rows.items() if row["default"]] == ["karatsuba"]
    assert [name for name, row in rows.items() if row["default_small"]] == ["four-russians"]
    assert run("export", f"{tmp_path}/out", "--kernel=product-form")[0] == 0
    assert subprocess.run(["make", "-sC", tmp_path / "out", "check"], timeout=60).returncode == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [("1 2\n3 x4\n5", "line 2: 'x4' is no position"), ("[[(1, 1)", "neither three lists")],
)
def test_files_that_hold_no_positions(tmp_path, text, message):
    (tmp_path / "b").write_text(text)
    with pytest.raises(InputError, match=message):
        read_positions(tmp_path / "b")


PORTABLE = {
    "7681, x^96-1": lambda s: s.good_thomas(3, 32).cooley_tukey(2, 5),
    "97, (x+2)^6": lambda s: s.embed("x^12+1"),
    "2147483647, x^9+x^3-5": lambda s: s,
    "4591, x^11-x-1": lambda s: s.lift(7681, 10753, 12289).embed("x^32-1").cooley_tukey(2, 3),
    "2048, x^24-1": lambda s: s.toeplitz().toom(4),
}


@pytest.mark.slow
@pytest.mark.parametrize("ring", PORTABLE)
def test_portable_c_is_right_and_constant_where_an_int_has_16_bits(ring):
    kernel = Kernel(PORTABLE[ring](Strategy(ring)), "avr")
    assert_right_in_constant_time(kernel, *worst_operands(kernel))
    assert kernel.measure().static == 0


@pytest.mark.slow
def test_indices_that_pass_16_bits_are_widened():
    kernel = Kernel(Strategy("2048, x^402-1").good_thomas(2, 201), "avr")
    a, b = (x[:1] for x in operands(kernel.ring, False, 1))
    assert_multiplies(kernel, kernel.ring, a, b)
    # Without the casts, the compiler may notice the overflow itself.
    with pytest.raises((RinglabError, AssertionError)):
        assert_multiplies(edited(kernel, "parts.c", "(int32_t)", ""), kernel.ring, a, b)


WIDE_PRODUCTS = {
    "__mulhisi3": ("int32", "int16", "int16"),
    "__usmulhisi3": ("int32", "uint16", "int16"),
    "__mulshisi3": ("int32", "int32", "int16"),
    "__mulsidi3": ("int64", "int32", "int32"),
    "__umulsidi3": ("uint64", "uint32", "uint32"),
    "__muldi3": ("uint64", "uint64", "uint64"),
}


@pytest.mark.slow
@pytest.mark.parametrize("routine", WIDE_PRODUCTS)
def test_the_wide_products_that_stand_in_for_libgccs(routine):
    c, a, b = kinds = WIDE_PRODUCTS[routine]
    source = f"#include <stdint.h>\nvoid f({c}_t *c, {a}_t *a, {b}_t *b) {{ *c = ({c}_t)*a * *b; }}"
    random, buffers = np.random.default_rng(0), {}
    for name, kind in zip("cab", kinds, strict=True):
        ends = np.iinfo(kind).min, np.iinfo(kind).max
        values = np.r_[np.array([*ends, 0], kind), random.integers(*ends, 5, kind)]
        buffers |= {f"{name}{i}": values[i : i + 1] for i in range(8)}
    board = Avr(native("avr/runtime.S", "avr/macros.inc") | {"f.c": source})
    pairs = [(f"a{i}", f"b{j}") for i in range(8) for j in range(8)]
    buffers |= {x + y: buffers["c0"] for x, y in pairs}
    after, report = board.metered([Call("f", [x + y, x, y]) for x, y in pairs], buffers)
    assert all(after[x + y] == buffers[x].astype(c) * buffers[y].astype(c) for x, y in pairs)
    assert routine in {board.elf.nearest(site.address).name for site in report.sites}
    assert len({call.cycles for call in report.calls}) == 1


def test_libgccs_own_products_would_leak():
    kernel = Kernel(Strategy("97, x^4+1"), "avr")
    plain = edited(kernel, "runtime.S", kernel.files["runtime.S"], "")
    a, b = worst_operands(kernel)
    assert_multiplies(plain, kernel.ring, a, b)
    assert len(products_and_cycles(plain, list(map(plain._buffers, a, b)))[1]) > 1


@pytest.mark.slow
def test_the_largest_ring_of_ntru_prime_just_fits():
    kernel, minus = Kernel.named("sntrup1277", target="avr"), -np.ones((1, 1277), int)
    assert_multiplies(kernel, kernel.ring, minus, minus)


def test_a_kernel_that_is_too_large_says_so(tmp_path):
    kernel = Kernel.named("sntrup761", "good-1536", "avr", small=True)
    for use in lambda: kernel([1], [1]), kernel.measure, lambda: kernel.export(tmp_path):
        with pytest.raises(TooLarge, match="too large for 16 kB"):
            use()


@pytest.mark.slow
def test_a_default_fits_if_anything_could():
    rings = dict.fromkeys(map(Ring, Ring.names()))
    defaults = {ring: catalogue.fastest(ring, "avr", False) for ring in rings}
    none = []
    for ring, one in defaults.items():
        try:
            assert Kernel.named(ring, one.name, "avr").files
        except TooLarge:
            none.append(ring.n)
    assert none == [1229, 1373]
    for ring in "ntruhps4096821", "newhope1024":
        assert Kernel.named(ring, defaults[Ring(ring)].name, "avr").measure().static == 0
