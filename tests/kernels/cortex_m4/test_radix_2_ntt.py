"""Kyber, NewHope and NewHope-Compact in Cortex-M4 assembly, and the tables of ABCG20."""

import re
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import Fault, InputError, Kernel, Ring
from ringlab.arithmetic.reductions import Barrett
from ringlab.course.designs import compared, generator_of
from ringlab.kernels import catalogue
from ringlab.kernels.cortex_m4.radix_2_ntt import DESIGNS, UNROLLED, NttDesign, layers
from ringlab.kernels.cortex_m4.radix_2_ntt.methods import METHODS, load
from ringlab.kernels.kernel import variant
from ringlab.operators import maps
from ringlab.papers import abcg20, published
from ringlab.strategies import tree
from ringlab.targets.cortex_m4 import CortexM4
from ringlab.targets.library import Call
from support.cortex_m4 import traces
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

MOST_CYCLES = {
    "kyber768": 25_200,
    "newhope512": 90_500,
    "newhope1024": 197_800,
    "newhopecompact512": 50_100,
    "newhopecompact768": 80_100,
    "newhopecompact1024": 104_600,
}


def is_named(ring, name):
    return any(named.name == name for named in catalogue.serving(Ring(ring)))


every_kernel = pytest.mark.parametrize(
    ("ring", "name"), [(r, n) for r in MOST_CYCLES for n in DESIGNS if is_named(r, n)]
)


@cache
def kernel_for(ring, name="ntt"):
    return Kernel.named(ring, name, "cortex-m4")


def generator_for(ring, name="ntt", **choices):
    return generator_of(kernel_for(ring, name), **choices)


def built(generator):
    return variant(Kernel(generator.strategy, "cortex-m4"), "variant", generator.source())


def on_rows(kernel, symbol, *arguments):
    """The first argument after a call, for each row."""
    rows = range(len(arguments[0]))
    buffers = {f"{j} {i}": x[i].astype(np.int16) for j, x in enumerate(arguments) for i in rows}
    calls = [Call(symbol, [f"{j} {i}" for j in range(len(arguments))]) for i in rows]
    after = kernel._library.run(calls, buffers)
    return np.array([after[f"0 {i}"] for i in rows], np.int64)


def failing_passes(generator, kernel):
    """No operands reach a pass's bound, so such values go straight into its buffer."""
    random, n, q = np.random.default_rng(0), generator.n, generator.q
    for group in generator.forward + generator.inverse:
        signs = np.vstack([np.ones((1, n), int), random.choice([-1, 1], (5, n))])
        x = np.vstack([signs, -signs]) * group.before
        x = np.vstack([x, x - np.sign(x) * random.integers(0, q // 8, x.shape)])
        y = on_rows(kernel, group.merge.name, *[x] * (1 + (group.merge.blocks == 1)))
        scale = generator.scale if group is generator.inverse[-1] else 1
        wrong = (maps.apply(generator.operators(group.merge), x.T, q).T * scale - y) % q
        if wrong.any() or abs(y).max() > group.after:
            yield group.merge.name


@pytest.mark.slow
@pytest.mark.parametrize("ring", MOST_CYCLES)
def test_cycles_and_memory(ring):
    paper, ours = (kernel_for(ring, name).measure() for name in ("ntt", "ntt-plantard"))
    assert ours.cycles < 0.8 * paper.cycles <= 0.8 * MOST_CYCLES[ring]
    assert ring != "kyber768" or ours.cycles < 16_073
    assert Kernel.named(ring, target="cortex-m4").measure().cycles <= ours.cycles
    for found in paper, ours:
        assert list(found.stages) == ["forward_a", "forward_b", "multiply", "inverse", "calls"]
        assert 0 < found.stack + found.static - 2 * kernel_for(ring).ring.n < 100
        assert found.code < 8000


@pytest.mark.slow
@every_kernel
def test_each_stage_is_right_at_the_bound_of_the_one_before(ring, name):
    generator, kernel = generator_for(ring, name), kernel_for(ring, name)
    assert list(failing_passes(generator, kernel)) == []
    signs = np.vstack(
        [np.ones((2, generator.n), int), np.random.default_rng(0).choice([-1, 1], (6, generator.n))]
    )
    a = signs * generator.operand
    b = np.vstack([a[:1], -a[1:2], a[:1:-1]])
    c = on_rows(kernel, "polymul_multiply", a, a, b)
    [expected] = tree.base_products(generator.strategy.tree, [a.T], [b.T])
    assert not ((c * generator.scale - expected.T) % generator.q).any()
    assert abs(c).max() <= generator.product
    earlier = signs * generator.product
    total = on_rows(kernel, "polymul_accumulate", earlier, a, b)
    assert not ((total - earlier - c) % generator.q).any()
    assert abs(total).max() <= generator.product


def test_a_schedule_that_is_too_lazy_is_caught(monkeypatch):
    monkeypatch.setattr(layers, "LIMIT", 2**16)
    generator = generator_for("kyber768", "ntt-plantard")
    assert list(failing_passes(generator, built(generator))) == ["polymul_inverse_layers_3_to_1"]


@every_kernel
def test_the_bounds_follow_from_the_emitted_code(ring, name):
    # The text of each function is read line by line, with the rules that halves.inc states.
    generator = generator_for(ring, name)
    q, text = generator.q, kernel_for(ring, name).files["stages.S"]

    def times(bound, z):
        assert bound < 2**15
        return q // 2 if "plantard" in name else (bound * z + q * 2**15) // 2**16

    for group in generator.forward + generator.inverse:
        bound, z = {}, None
        for line in text.split(f"function {group.merge.name}\n")[1].splitlines():
            op, (a, b, *_) = (line.split() or [""])[0], [*re.findall(r"\br\d+", line), "", ""]
            x, y = bound.get(a), bound.get(b)
            if found := re.match(r" *movw z, #(\d+)", line):
                z = min(int(found[1]), 2**16 - int(found[1]))
            elif op == "ldr.w" and b:
                bound[a] = group.before
            elif op == "RLWE_TIMES":
                bound[a] = times(x, z)
            elif op in ("double_butterfly", "trinomial_butterfly"):
                bound[a] = x + times(y, q // 2)
                bound[b] = bound[a] + y * op.startswith("tri")
            elif op == "double_inverse":
                bound[a], bound[b] = x + y, times(x + y, q // 2)
            elif op == "inner_butterfly":
                bound[a] = x + times(x, q // 2)
            elif op == "inner_inverse":
                bound[a] = max(2 * x, times(2 * x, q // 2))
            elif op in ("uadd16", "usub16"):
                bound[a] = sum(bound[r] for r in re.findall(r"r\d+", line)[1:])
            elif op in ("barrett_packed", "centre_packed", "plantard_times"):
                bound[a] = q if op == "barrett_packed" else q // 2
            assert max(bound.values(), default=0) < 2**15
        assert max(bound.values()) == group.after


@pytest.mark.slow
@pytest.mark.parametrize("q", [3329, 3457, 12289])
def test_the_macros_on_every_half(q):
    a = np.arange(-(2**15), 2**15)
    a = np.concatenate([a, a[::-1]])  # Each value comes in a bottom half and in a top half.
    barrett, cases = Barrett(q, rounding=False), {}
    for method in (kind(q) for kind in METHODS.values()):
        for w in 1, q // 2, (q // 2) * pow(method.divisor, -1, q) % q:
            code = [*method.setup(), *load("z", method.form(w)), f"{method.name}_times r4, r4, t"]
            worst = np.array([method.times(size, w) for size in range(2**15 + 1)])[abs(a)]
            cases[f"{method.name}_{w}"] = code, w, -worst, worst
        centring = [*method.setup(), *method.centring(["r4"])]
        cases[f"{method.name}_centring"] = centring, 1, -(q // 2), q // 2
    algorithm_10 = [*load("z", barrett.multiplier), f"barrett_packed r4, {barrett.shift}"]
    cases["algorithm_10"] = [*load("q", q), *algorithm_10], 1, 0, q
    design, text = NttDesign((1,)), '#include "halves.inc"\n'
    for name, (code, *_) in cases.items():
        body = design.loop(len(a) // 2, ["ldr r4, [r0]", *code, "str r4, [r0], #4"], 2)
        text += design.function(name, "", body)
    includes = {k: v for k, v in kernel_for("kyber768").files.items() if k.endswith(("inc", ".h"))}
    board = CortexM4(includes | {"test.S": text})
    after = board.run([Call(n, [n]) for n in cases], dict.fromkeys(cases, a.astype(np.int16)))
    for name, (_, w, low, high) in cases.items():
        assert not ((after[name] - a * w) % q).any(), name
        assert ((low <= after[name]) & (after[name] <= high)).all(), name


@pytest.mark.slow
@every_kernel
def test_one_trace_for_all_inputs_and_sums_of_products(ring, name):
    kernel = kernel_for(ring, name)
    a, b = operands(kernel.ring, False, 2)
    [call] = traces(
        kernel._library, *(np.vstack([0 * x[0], x[1:3]]).astype(np.int16) for x in (a, b))
    )
    assert call.divisions == 0
    rows = [0, 1, 2, 3] * 5
    expected = 5 * sage_products(kernel.ring, a[:4], b[:4]).sum(axis=0)
    found = sum_of_products(kernel, a[rows], b[rows])
    assert found.tolist() == kernel.ring.representatives(expected).tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "choices"),
    [
        ("kyber768", {"base": "eager", "merges": (1,) * 7}),
        ("kyber768", {"base": "karatsuba", "unroll": UNROLLED}),
        ("kyber768", {"method": "plantard", "merges": (2, 2, 2, 1)}),
        ("newhope512", {"method": "barrett", "fpu": True}),
        ("newhope512", {"method": "plantard", "barrett": False}),
        ("newhopecompact512", {"base": "eager", "barrett": False}),
        ("newhopecompact768", {"base": "karatsuba", "method": "barrett", "merges": (1, 3, 3)}),
        ("newhopecompact1024", {"base": "karatsuba"}),
    ],
)
def test_other_designs(ring, choices):
    generator = generator_for(ring, **choices)
    kernel = built(generator)
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False, 2))
    assert list(failing_passes(generator, kernel)) == []


@pytest.mark.parametrize(
    ("choices", "why"),
    [
        ({"merges": (3, 3)}, "7 layers"),
        ({"merges": (3, 4)}, "16 registers"),
        ({"method": "shoup"}, "one of"),
        ({"base": "toom"}, "lazy, eager or karatsuba"),
        ({"method": "plantard", "base": "eager"}, "lazy base products only"),
        ({"unroll": 0}, "at least one"),
    ],
)
def test_designs_that_are_refused(choices, why):
    with pytest.raises(InputError, match=why):
        generator_for("kyber768", **choices)


@pytest.mark.slow
def test_an_export_builds(tmp_path):
    kernel_for("kyber768", "ntt-plantard").export(tmp_path)
    subprocess.run(["make", "-s", "-C", tmp_path], check=True)
    assert b"polymul_layers_1_to_3" in (tmp_path / "libpolymul.a").read_bytes()


def test_a_comparison_of_designs_refuses_a_wrong_kernel():
    kernel = kernel_for("kyber768")
    files = kernel.files
    files["halves.inc"] = files["halves.inc"].replace("add.w u, u, #1 << 15", "")
    with pytest.raises(Fault, match="uncentred"):
        compared({"uncentred": variant(kernel, "", replace(kernel._source, files=files))})


def test_a_whole_product_is_summed_from_table_6():
    ours = kernel_for("kyber768").measure()
    assert abcg20.whole_call(ours) == 2 * 6847 + 6975 + 2317
    with pytest.raises(InputError, match="no row for sntrup761"):
        abcg20.stages(replace(ours, ring="sntrup761"))


def test_table_7_follows_from_table_6():
    for value in (values := published("ABCG20", 7)):
        kyber, k = value.scheme.startswith("kyber"), int(re.search(r"\d+", value.scheme)[0]) // 256
        scheme = "kyber768" if kyber else value.scheme
        n, i, b = (v.number for v in published("ABCG20", 6, scheme=scheme, work=value.work))
        costs = {"keygen": 2 * n + i * value.own + b, "encaps": 2 * n + i + 2 * b}
        costs["decaps"] = costs["encaps"] + i + b
        if kyber:
            costs["keygen"] = k * (2 * n + i * value.own + k * b)
            costs["encaps"] = k * n + (k + 1) * (i + k * b)
            costs["decaps"] = costs["encaps"] + k * n + i + k * b
        assert value.number == costs[value.operation], value
    assert len(values) == 39


def test_the_other_tables_are_whole_and_in_order():
    assert [len(published("ABCG20", table)) for table in range(1, 7)] == [14, 21, 87, 39, 24, 30]
    for value in published("ABCG20", 3, column="This work Speed"):
        row = {v.column: v.number for v in published("ABCG20", 3, row=value.row)}
        assert 0.87 < value.number / row.get("Previous work", value.number / 0.9) < 0.97
        assert 0.99 < row["This work Stack Opt."] / value.number < 1.05
