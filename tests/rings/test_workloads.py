"""Ranges, weights and shapes: proofs, bounds, kernels and the command line."""

import itertools
import json
import subprocess

import numpy as np
import pytest
from sage.all import ZZ, Integer, matrix, vector

from ringlab import InputError, Kernel, NotApplicable, Refuted, Ring, Strategy, Workload
from ringlab.cli import main
from ringlab.kernels import catalogue
from ringlab.rings.samples import extreme_operands, matrix_operands, random_operands
from ringlab.strategies.execution import Interpreter
from ringlab.strategies.program import Program
from support.oracle import sage_products

DILITHIUM = Ring("8380417, x^256+1")
CHALLENGE = Workload(a=2, b=1, b_weight=39)


def assert_serves(multiply, ring, workload):
    """On random operands and on those whose extremes all add up, against Sage."""
    rows, columns = workload.rows, workload.columns
    for a, b in matrix_operands(ring, workload):
        products = sage_products(ring, a, np.tile(b, (rows, 1))).reshape(rows, columns, -1)
        got = multiply(a.reshape(rows, columns, -1) if workload.is_matrix else a, b)
        np.testing.assert_array_equal(got, ring.representatives(products.sum(axis=1)))


def test_a_workload_is_the_same_however_it_is_written():
    one = Workload(a=Integer(2), b=(-1, 1), b_weight=39, shape=(3, 2))
    assert one == Workload("-2..2", "±1", b_weight="39", shape="3x2") == Workload.parse(one.text)
    assert eval(repr(one)) == one
    assert Strategy(DILITHIUM, small=True).workload == Workload(b=1)
    assert Strategy(DILITHIUM, Workload(a=2, b_weight=39), small=True).workload == CHALLENGE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"a": "2..-2"}, "from a lower to a higher"),
        ({"b": (1, 5)}, "must hold 0"),
        ({"a": 2.5}, "is written as"),
        ({"a": 0}, "at least 1"),
        ({"b_weight": -1}, "the weight of b must be at least 1"),
        ({"shape": "3"}, "a shape is written as"),
        ({"shape": (0, 2)}, "1 to 64 rows"),
    ],
)
def test_a_workload_that_makes_no_sense_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Workload(**arguments)


@pytest.mark.parametrize("given", [2, Integer(1), Workload, "b=1", (2, 1)])
def test_nothing_else_passes_for_the_promise_of_a_ternary_b(given):
    with pytest.raises(InputError, match="a workload is made by Workload"):
        Strategy(DILITHIUM, given)


@pytest.mark.parametrize("modulus", ["x^3+1", "x^3-x-1", "x^3-5", "x^4+x^3+2"])
@pytest.mark.parametrize("weights", [(None, 1), (2, None), (2, 2)])
def test_the_largest_coefficient_holds_for_every_pair_of_operands(modulus, weights):
    ring = Ring(10007, modulus)
    workload = Workload(2, 1, a_weight=weights[0], b_weight=weights[1])
    signs = np.array(list(itertools.product((-1, 0, 1), repeat=ring.n)))
    a, b = (signs[np.count_nonzero(signs, axis=1) <= (w or ring.n)] for w in weights)
    units = np.eye(ring.n, dtype=int)
    table = [sage_products(ring, [u] * ring.n, units) for u in units]
    truth = abs(np.einsum("ui,vj,ijk->uvk", 2 * a, b, table)).max()
    bound = Strategy(ring, workload).largest_coefficient()
    assert bound == truth if modulus == "x^3+1" else bound >= truth


def test_a_weight_39_ternary_times_a_small_operand_fits_modulo_769():
    start = Strategy(DILITHIUM, CHALLENGE)
    assert start.largest_coefficient() == 39 * 2
    assert "within ±78," in start.lift(769).cooley_tukey(2, 7).verify()["proof"][0]
    with pytest.raises(NotApplicable, match="can reach 512"):
        Strategy(DILITHIUM, Workload(2, 1)).lift(769)


@pytest.mark.parametrize(
    ("ring", "workload", "largest"),
    [
        ("8380417, x^64+1", Workload(2, 1, b_weight=39, shape=(2, 5)), 5 * 39 * 2),
        ("4591, x^61-x-1", Workload(b=1, b_weight=20), 2 * 20 * 2295),
        ("4096, x^16-1", Workload((-3, 1), (0, 5), shape=(1, 2)), 2 * 16 * 3 * 5),
    ],
)
def test_a_lift_is_proved_exactly_from_twice_the_sum_on(ring, workload, largest):
    start = Strategy(ring, workload, strict=False)
    start.lift(2 * largest + 1).verify()
    assert_serves(start.lift(2 * largest + 1).multiply, start.ring, workload)
    short = start.lift(2 * largest - 1)
    with pytest.raises(Refuted, match=f"can reach {largest}") as caught:
        short.verify()
    found, (rows, columns) = caught.value.counterexample, (workload.rows, workload.columns)
    a, b = [[found.a] * columns] * rows, [found.b] * columns
    got = short.multiply(a if workload.is_matrix else a[0], b)[0]
    [expected] = start.ring.representatives(columns * sage_products(start.ring, [found.a], b[:1]))
    assert got[found.position] == found.got != found.expected == expected[found.position]


def test_lost_bits_are_proved_for_a_sum_and_refuted_for_one():
    workload = Workload(shape=(2, 7))
    sound = Strategy("2048, x^16-1", workload).embed().toom(4)
    sound.verify()
    assert_serves(sound.multiply, sound.ring, workload)
    with pytest.raises(Refuted, match=r"drops 3 bits.*in each of the 7 products"):
        Strategy("16384, x^16-1", workload, strict=False).embed().toom(4).verify()


def _drawn(random):
    q = int(random.choice([2, 3, 12, 97, 256, 3329, 4591, 10**6, 8380417, 2**31 - 1]))
    n = int(random.choice([1, 2, 6, 8]))

    def span():
        low, high = -int(random.integers(4)), int(random.integers(1, 40))
        return [None, 1, (low, high)][random.integers(3)]

    a_weight, b_weight = (random.choice([None, 1, 3]) for _ in "ab")
    shape = random.integers(1, 4, 2).tolist()
    workload = Workload(span(), span(), a_weight=a_weight, b_weight=b_weight, shape=shape)
    modulus = [*random.integers(-1, 2, min(n, 2)).tolist(), *[0] * (n - 2), 1]
    start = Strategy(Ring(q, modulus), workload).embed()
    start = start.karatsuba() if n > 2 and random.integers(2) else start
    least = 2 * start.largest_coefficient() + 1
    return start.lift(least) if least < 2**31 else start


@pytest.mark.parametrize("seed", range(30))
def test_drawn_workloads_multiply_through_the_smallest_modulus_that_is_proved(seed):
    strategy = _drawn(np.random.default_rng(seed))
    ring, workload = strategy.ring, strategy.workload
    strategy.verify()
    assert_serves(strategy.multiply, ring, workload)
    samples = random_operands(ring, workload, 4), extreme_operands(ring, workload)
    a, b = map(np.vstack, zip(*samples, strict=True))
    words = Interpreter(Program.of(ring, workload, strategy.tree), a.T, b.T)
    np.testing.assert_array_equal(words.product().T, sage_products(ring, a, b))
    assert not words.wraps


def test_bounds_follow_the_range_the_weight_and_the_sum():
    def worst(**promises):
        table = Strategy("12289, x^64+1", Workload(**promises)).bounds()
        return table.where(**{"pass": "schoolbook"})["worst case"][0]

    # A Montgomery reduction of a column: (its sum + 2¹⁵·q) / 2¹⁶.
    assert worst(a=1000, b=100) == (64 * 1000 * 100 + 12289 * 2**15) >> 16
    assert worst(a=1000, b=100, b_weight=5) == (5 * 1000 * 100 + 12289 * 2**15) >> 16
    summed = Strategy("12289, x^64+1", Workload(shape=(2, 9))).bounds().where(part="accumulate")
    assert (summed["pass"], summed["worst case"]) == (["sum of 9 products"], [6144])


def test_cost_shares_the_transforms():
    def cost(shape):
        table = Strategy("kyber768", Workload(shape=shape)).cooley_tukey(2, 7).cost()
        return {row["step"]: row["additions"] for row in table.rows}

    one, many = cost((1, 1)), cost((2, 3))
    assert many["Cooley–Tukey, radix 2"] == (6 + 3 + 2) * 7 * 256
    assert (many["schoolbook"], many["accumulate"]) == (6 * one["schoolbook"], 2 * 2 * 256)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([[[0, 3], []]], [[], []], r"coefficient 1 of a\[0\]\[0\] is 3, but .* in -2..2 modulo 97"),
        ([[[], []]], [[], [1, 0, 96, 1]], r"coefficient 3 of b\[1\] is 1, but .* at most 2, and 3"),
        ([[[]]], [[], []], r"needs 2 polynomials in a\[0\], not 1"),
        ([[[], []]] * 2, [[], []], "needs 1 row in a, not 2"),
        ([[1, 2]], [[], []], r"a\[0\]\[0\] must be a Sage polynomial"),
    ],
)
def test_a_kernel_refuses_what_it_was_not_promised(a, b, message):
    with pytest.raises(InputError, match=message):
        Kernel(Strategy("97, x^4+1", Workload(2, 1, b_weight=2, shape=(1, 2))))(a, b)


def test_arrays_are_held_to_the_promise_too():
    kernel = Kernel(Strategy("97, x^4+1", Workload(a=(0, 3))))
    assert kernel(np.array([3, 100]), np.array([1, 1])).tolist() == [3, 6, 3, 0]
    with pytest.raises(InputError, match="coefficient 1 of row 1 of a is -1"):
        kernel(np.array([[3, 3], [0, -1]]), np.array([1]))


def test_sages_matrix_times_sages_vector():
    ring = Ring("97, x^4+1")
    quotient, random = ring.sage(), np.random.default_rng(0)
    entries = [quotient(random.integers(97, size=4).tolist()) for _ in range(9)]
    a, b = matrix(2, 3, entries[:6]), vector(entries[6:])
    strategy = Strategy(ring, Workload(shape=(ZZ(2), ZZ(3)))).cooley_tukey(2, 2)
    assert strategy.multiply(a, b) == list(a * b)


@pytest.mark.parametrize("target", ["host", "cortex-m4"])
@pytest.mark.slow
def test_a_small_lift_runs_on_tuned_stages_and_is_measured_whole(target):
    workload = Workload(2, 1, b_weight=39, shape=(2, 4))
    chain = Strategy(DILITHIUM, workload).lift(769).cooley_tukey(2, 4 if target == "host" else 6)
    kernel = Kernel(chain, target)
    assert kernel.tuned or target == "host"
    assert_serves(kernel, DILITHIUM, workload)
    found = kernel.measure()
    assert (found.workload, sum(found.stages.values())) == (workload.text, found.cycles)
    if target == "cortex-m4":
        assert found.stages["forward_a"] > 1.9 * found.stages["forward_b"] > 0
    assert "POLYMUL_B_WEIGHT (39)" in kernel.files["polymul.h"]


@pytest.mark.parametrize("target", ["cortex-a72", "avr"])
@pytest.mark.slow
def test_a_matrix_on_the_other_targets(target):
    kernel = Kernel(Strategy("12, x^5-x-1", Workload(a=(-1, 2), shape=(2, 3))), target)
    assert_serves(kernel, kernel.ring, kernel.workload)
    assert kernel.measure().stages["accumulate"] > 0


@pytest.mark.slow
def test_a_named_kernel_serves_only_the_sums_that_its_prime_holds():
    ring, two, three = (
        Ring("sntrup761"),
        *(Workload(b=1, b_weight=286, shape=(1, k)) for k in (2, 3)),
    )
    kernel = Kernel.named(ring, "good-1536", "cortex-m4", two)
    assert kernel.tuned
    assert "POLYMUL_TERMS 2\n" in kernel.files["polymul.h"]
    assert_serves(kernel, ring, two)
    with pytest.raises(NotApplicable, match=f"can reach {3 * 2 * 286 * 2295}"):
        Kernel.named(ring, "good-1536", "cortex-m4", three)
    assert catalogue.fastest(ring, "cortex-m4", three).chain(Strategy(ring, three))


def test_a_strategy_file_keeps_its_workload(tmp_path):
    strategy = Strategy(DILITHIUM, CHALLENGE).lift(769)
    strategy.save(tmp_path / "file")
    assert Strategy.load(tmp_path / "file").workload == CHALLENGE


@pytest.mark.slow
def test_the_command_line(tmp_path, monkeypatch, capsys):
    def run(line):
        status = main([*line.split(), "--ring", "97, x^4+1", "--kernel", "general"])
        return status, "".join(capsys.readouterr())

    def check():
        return subprocess.run(["make", "-C", "out", "check"], capture_output=True).returncode

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("3 0 2")
    (tmp_path / "b").write_text("1 1")
    assert run("multiply a b --a-range 0..3") == (0, "3\n3\n2\n2\n")
    for options, message in [
        ("--a-range -2..2", "a has 3 at position 0"),
        ("--b-weight 1", "b has 1 at position 1"),
        ("--small --b-range 2", "small promises a b in -1..1"),
    ]:
        status, text = run(f"multiply a b {options}")
        assert (status, message in text) == (2, True)
    status, text = run("measure --shape 2x3 --target cortex-m4 --json")
    assert (status, json.loads(text)["workload"]) == (0, "shape=2x3")
    assert (run("export out --shape 2x3 --b-range -2..2")[0], check()) == (0, 0)
    source = tmp_path / "out" / "matrix.c"
    source.write_text(source.read_text().replace("polymul_accumulate", "polymul_multiply"))
    (tmp_path / "out" / "matrix.o").unlink()
    assert check() != 0
