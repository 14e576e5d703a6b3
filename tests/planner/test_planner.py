"""The planner: its kernels against Sage, its budgets and refusals, and the defaults it gives."""

import json
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from ringlab import InputError, Kernel, Ring, Strategy, Workload, plan
from ringlab.cli import main
from ringlab.errors import MissingTool, TooLarge
from ringlab.kernels import catalogue
from ringlab.kernels.kernel import variant
from ringlab.planner import planning, remembered, search, trials
from ringlab.planner.progress import Progress
from ringlab.planner.refusals import refusals
from ringlab.planner.sketch import Problem
from ringlab.targets.library import Call
from support.oracle import assert_multiplies, operands, sage_products
from support.parts import sum_of_products

MODULI = {
    "prime with roots": lambda draw: draw.choice([257, 3329, 7681]),
    "prime": lambda draw: draw.choice([3, 4591, 16381]),
    "power of two": lambda draw: 1 << draw.randrange(1, 14),
    "composite": lambda draw: draw.randrange(2, 127) * draw.randrange(2, 127),
    "wide": lambda draw: draw.randrange(2**30, 2**31),
}
TERMS = {
    "negacyclic": lambda draw, q, n: {0: 1},
    "binomial": lambda draw, q, n: {0: draw.randrange(q)},
    "trinomial": lambda draw, q, n: {e: draw.randrange(1, q) for e in (0, draw.randrange(n))},
    "dense": lambda draw, q, n: {e: draw.randrange(q) for e in range(n)},
}
DEGREES = {"host": (33, 49), "cortex-m4": (90, 129), "cortex-a72": (110, 129), "avr": (20, 50)}


def drawn(modulus, terms, degrees, target):
    draw = random.Random(f"{modulus} {terms} {degrees} {target}")
    q, n = MODULI[modulus](draw), draw.randrange(*degrees)
    low = TERMS[terms](draw, q, n)
    return Ring(q, [*(low.get(e, 0) for e in range(n)), 1]), draw.random() < 0.25


def first_choice(ring, target, workload=False):
    problem = Problem(Strategy(ring, workload), target)
    found = search.PlanSearch(problem, search.Budget(), False, Progress(lambda _: None))
    [(sketch, kernel)] = found.contenders(1).items()
    return sketch, kernel


# Each kind of q meets each kind of modulus once, and the targets alternate.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("modulus", "terms", "target"),
    [
        (modulus, terms, list(DEGREES)[(i + j) % 4])
        for i, modulus in enumerate(MODULI)
        for j, terms in enumerate(TERMS)
    ],
)
def test_the_first_choice_for_a_ring_of_any_kind_gives_sages_product(modulus, terms, target):
    ring, small = drawn(modulus, terms, DEGREES[target], target)
    _, kernel = first_choice(ring, target, small)
    kernel.strategy.verify()
    a, b = operands(ring, small, 2)
    assert_multiplies(kernel, ring, a, b)
    if kernel.tuned and target != "host":
        calls = [Call("polymul", ["c", "a", "b"])]
        traces = [
            kernel._library.observe(calls, kernel._buffers(a[i], b[i])).traces for i in (0, 2)
        ]
        assert traces[0] == traces[1]
    if kernel.tuned:
        stages = kernel.stages(a[2], b[2])
        assert all(stages["agrees"] + stages["within"]), stages


@pytest.mark.slow
@pytest.mark.parametrize(
    ("modulus", "degree", "target"),
    [("wide", 1, "host"), ("power of two", 2, "host"), ("composite", 2, "cortex-a72")],
)
def test_the_smallest_rings_are_planned_too(modulus, degree, target):
    ring, small = drawn(modulus, "dense", (degree, degree + 1), target)
    assert_multiplies(plan(ring, target, small).kernel, ring, *operands(ring, small))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "target", "name"),
    [
        ("3329, x^80-x-1", "cortex-m4", "toeplitz-80-k2k2"),
        ("8192, x^128+1", "cortex-m4", "toeplitz-128-t4k2"),
        ("7681, x^128-1", "cortex-a72", "ntt-128-8"),
        ("4591, x^88-x-1", "cortex-a72", "embed-180-10"),
        ("4591, x^100-x-1", "avr", "halving-100-25"),
    ],
)
def test_tuned_code_serves_other_rings_and_sums_their_products(ring, target, name):
    sketch, kernel = first_choice(ring, target)
    assert (sketch.name, kernel.tuned) == (name, True)
    assert Kernel(kernel.strategy, target).files == kernel.files
    ring, (a, b) = kernel.ring, operands(kernel.ring, False, 1)
    assert_multiplies(kernel, ring, a[:3], b[:3])
    expected = ring.representatives(sage_products(ring, a[[0, 0]], b[[0, 0]]).sum(axis=0))
    assert sum_of_products(kernel, a[[0, 0]], b[[0, 0]])[: ring.n].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("ring", "target", "small", "chain"),
    [
        ("sntrup761", "cortex-m4", True, "mirrored-1530"),
        ("ntruhps2048509", "cortex-m4", True, "tmvp-lanes"),
        ("ntruhps4096821", "cortex-m4", False, "tmvp-toom-3"),
        ("ntruhps2048677", "cortex-a72", False, "toeplitz-16"),
    ],
)
def test_with_the_names_hidden_it_thinks_of_our_best_chains_first(ring, target, small, chain):
    start = Strategy(ring, small)
    best = search.sketches(Problem(start, target), named=False)[0]
    named = catalogue.choose(start.ring, chain, target, small).chain(start)
    assert repr(trials.chains.follow(start, best.chain)) == repr(named)


@pytest.mark.parametrize(
    ("ring", "name", "start"),
    [
        ("2048, x^47-x-1", "toeplitz-48-k2-c", "toeplitz(48)"),
        ("2048, x^47-x-1", "plain-48-k2-c", "embed(48)"),
        ("2048, x^79-x-1", "schoenhage-3-162", 'embed("x^162+x^81+1")'),
        ("2048, x^119-x-1", "schoenhage-3-243", 'embed("x^243-1")'),
        ("2048, x^81+1", "schoenhage-3-81", "schoenhage(9, radix=3)"),
        ("2, x^162+x^81+1", "schoenhage-3-162", "schoenhage(9, radix=3)"),
    ],
)
def test_it_sketches_the_toeplitz_form_of_a_trinomial_and_radix_3(ring, name, start):
    problem = Problem(Strategy(ring), "cortex-m4")
    [sketch] = [one for one in search.sketches(problem, named=False) if one.name == name]
    assert sketch.chain.startswith(start)
    strategy = trials.chains.follow(problem.start, sketch.chain)
    assert_multiplies(strategy.multiply, strategy.ring, *operands(strategy.ring, False))


RING = "7681, x^128+1"


@cache
def planned():
    said = []
    return plan(RING, "cortex-m4", progress=said.append), said


@pytest.mark.slow
def test_a_plan_is_ranked_measured_and_proved():
    found, said = planned()
    rows = json.loads(json.dumps(found.as_dict()))["strategies"]
    assert [row["cycles"] for row in rows] == sorted(row["cycles"] for row in rows)
    assert {row["basis"] for row in rows} == {"modelled"}
    assert (rows[0]["tuned"], rows[-1]["name"]) == (True, "schoolbook")
    assert rows[0]["cycles"] == Kernel(found.strategy, "cortex-m4").measure().cycles
    assert found.proof.rows == found.strategy.verify().rows
    assert said[-1] == f"proving {rows[0]['name']}"
    assert rows[0]["name"] in found.plot().alt


@pytest.mark.slow
def test_a_budget_is_kept_and_says_what_it_ruled_out():
    best, *_, leanest = planned()[0].trials
    found = plan(RING, "cortex-m4", code=leanest.measurement.flash)
    assert found.table["name"] == ["schoolbook"]
    assert f"{best.measurement.flash:,} bytes of code" in dict(found.refusals)[best.sketch.name]
    assert Kernel.named(RING, target="cortex-m4").strategy.chain == best.kernel.strategy.chain
    with pytest.raises(TooLarge, match=r"no kernel fits the budget.* Others were not measured"):
        plan(RING, "cortex-m4", ram=40)
    with pytest.raises(InputError, match="budget of RAM must be at least 1"):
        plan(RING, ram=0)


@pytest.mark.slow
def test_a_tight_budget_of_code_is_met_by_unrolling_less():
    ring, budget = "7681, x^384-x-1", 5000
    found = plan(ring, "cortex-m4", code=budget)
    best, *_, schoolbook = found.trials
    assert best.kernel.tuned
    assert best.kernel.strategy.scheduled.unroll == 1
    assert all(trial.measurement.flash <= budget for trial in found.trials)
    assert 20 * best.measurement.cycles < schoolbook.measurement.cycles
    assert_multiplies(best.kernel, Ring(ring), *operands(Ring(ring), False, 1))


@pytest.mark.slow
def test_a_budget_that_no_tuned_code_meets_is_met_by_portable_c():
    best, *_, schoolbook = plan(RING, "cortex-m4", code=2200).trials
    assert (best.kernel.tuned, schoolbook.sketch.name) == (False, "schoolbook")
    assert best.measurement.flash <= 2200
    assert best.measurement.cycles < schoolbook.measurement.cycles


@pytest.mark.slow
def test_a_wrong_kernel_is_refused_however_fast(monkeypatch):
    best, right = planned()[0].trials[0].sketch, trials.lowered

    def broken(problem, sketch):
        kernel = right(problem, sketch)
        files = kernel.files
        if sketch == best:
            files["polymul.c"] = files["polymul.c"].replace(
                "_b(b_hat, b);", "_b(b_hat, b ? a : b);"
            )
        return variant(kernel, sketch.name, replace(kernel._source, files=files))

    monkeypatch.setattr(search, "lowered", broken)
    found = plan(RING, "cortex-m4", named=False)
    assert best.name not in found.table["name"]
    assert "wrong product" in dict(found.refusals)[best.name]


@pytest.mark.parametrize(
    ("ring", "trick", "why"),
    [
        ("sntrup761", "Good's trick, 3 × 512, complete modulo q", "mod 4591, as 4590 = 2·3³·5·17"),
        ("4591, x^100-x^99-1", "Toeplitz form", "x¹⁰⁰ − x⁹⁹ − 1"),
        ("sntrup761", "Toeplitz form", None),
        ("15015, x^100-1", "Schönhage, radix 3", "3, which has no inverse modulo 15015"),
        ("16384, x^100-1", "Schönhage, radix 3", None),
        ("kyber768", "complete NTT in the ring", "no primitive 512th root of unity mod 3329"),
        ("16384, x^100-1", "Toom-4", "loses 3 bits, and q = 16384 has taken 14"),
        ("16384, x^100-1", "Schönhage and Nussbaumer, radix 2", "no inverse modulo 16384"),
        ("15015, x^100-1", "Toom-3", "no inverse modulo 15015"),
        ("15015, x^100-1", "Rader's algorithm modulo q", "15015 = 3·5·7·11·13"),
        ("kyber768", "incomplete NTT in the ring", None),
        ("sntrup761", "Rader's algorithm modulo q", None),
    ],
)
def test_a_refused_trick_says_why_in_the_rings_numbers(ring, trick, why):
    found = dict(refusals(Problem(Strategy(ring), "host")))
    assert why in found[trick] if why else trick not in found


def test_a_workload_shrinks_the_prime_and_its_sums_are_covered():
    workload = Workload(a=2, b=1, b_weight=39, shape=(2, 4))
    _, kernel = first_choice("8380417, x^256+1", "cortex-m4", workload)
    [leaf] = kernel.strategy.leaves
    assert 2 * 4 * 2 * 39 < leaf.modulus <= 769
    a, b = np.full((2, 4, 256), 2), np.tile(np.arange(256) < 39, (4, 1)).astype(int)
    expected = sage_products(kernel.ring, a[0], b).sum(axis=0)
    assert kernel(a, b).tolist() == [expected.tolist()] * 2


@pytest.mark.slow
def test_the_default_is_the_remembered_winner_and_a_damaged_memory_is_planned_again(monkeypatch):
    found, searches, real = planned()[0], [], planning._planned
    monkeypatch.setattr(planning, "_planned", lambda *x: searches.append(x) or real(*x))
    kernel = Kernel.named(RING, target="cortex-m4")
    assert (kernel.name, kernel.files, searches) == ("planned", found.kernel.files, [])
    remembered._path(Problem(Strategy(RING), "cortex-m4")).write_text("ringlab strategy 1\nri")
    assert Kernel.named(RING, target="cortex-m4").files == found.kernel.files
    assert len(searches) == 1
    # Neither a small ring nor one with a tuned kernel waits for a search.
    assert Kernel.named("7681, x^60+1", target="cortex-m4").name == "general"
    assert Kernel.named("kyber768", target="cortex-m4").name == "blocks"
    assert len(searches) == 1


def test_without_a_compiler_the_models_choice_can_still_be_exported(monkeypatch, tmp_path):
    def missing(*_):
        raise MissingTool("no compiler")

    monkeypatch.setattr(trials.TrialRunner, "run", missing)
    kernel = Kernel.named("3329, x^128+1", target="cortex-m4")
    assert kernel.tuned
    assert tmp_path / "polymul.h" in kernel.export(tmp_path)


@pytest.mark.slow
def test_the_command_saves_a_winner_that_other_commands_take(tmp_path, capsys):
    file, where = str(tmp_path / "mine"), ["--ring", RING, "--target", "cortex-m4", "--json"]
    assert main(["plan", *where, "--save", file]) == 0
    printed = capsys.readouterr()
    best = json.loads(printed.out)["strategies"][0]
    assert (best["chain"], printed.err) == (Strategy.load(file).chain, "")
    assert main(["measure", *where, "--kernel", file]) == 0
    assert json.loads(capsys.readouterr().out)["cycles"] == best["cycles"]
    for arguments, cause in [
        (["measure", "--ring", "kyber768", "--kernel", file], "is for '7681, x^128+1'"),
        (["measure", *where, "--kernel", f"{file}.txt"], "cannot read"),
        (["plan", *where, "--save", f"{file}s/mine"], "folder does not exist"),
    ]:
        assert main(arguments) == 2
        assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_a_transform_longer_than_a_loads_reach_is_tuned_on_the_cortex_m4():
    kernel = Kernel(Strategy("12289, x^3072+1").cooley_tukey(2, layers=9), "cortex-m4")
    assert kernel.tuned
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False, 1))


def test_a_default_that_cannot_fit_says_what_the_simplest_kernel_needs():
    with pytest.raises(TooLarge, match=r"runs on avr; schoolbook: .* too large for 16 kB"):
        Kernel.named("ntruhps40961229", target="avr")
