"""A schedule changes the code and never the product, and names have no part in either."""

import json
import re

import pytest

from ringlab import InputError, Kernel, NotApplicable, Ring, Strategy
from ringlab.cli import main
from ringlab.kernels import catalogue
from ringlab.strategies import chains
from ringlab.strategies.equality import same
from support.oracle import assert_multiplies, operands

M4, A72 = "cortex-m4", "cortex-a72"


def ntt(q=3329):
    return Strategy(f"{q}, x^128+1").cooley_tukey(2, layers=5)


def assembly(strategy, target=M4):
    return Kernel(strategy, target).files["stages.S"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "choices"),
    [
        (M4, {"word": 32}),
        (M4, {"reduction": "barrett"}),
        (M4, {"reduction": "montgomery"}),
        (M4, {"word": 32, "reduction": "montgomery"}),
        (M4, {"merge": [1, 2, 2]}),
        (M4, {"reduce_forward": [2, 4], "reduce_inverse": [5, 3, 1]}),
        (M4, {"unroll": 3}),
        (A72, {"word": 32}),
        (A72, {"reduction": "montgomery"}),
        (A72, {"merge": [2, 1, 1, 1]}),
    ],
)
def test_each_choice_gives_other_code_and_the_same_product(target, choices):
    kernel = Kernel(ntt().schedule(**choices), target)
    assert kernel.files["stages.S"] != assembly(ntt(), target)
    assert_multiplies(kernel, kernel.ring, *operands(kernel.ring, False, 2))
    assert kernel.prove().status == "proved"


def test_the_layers_are_merged_as_asked():
    text = assembly(ntt().schedule(merge=[1, 3, 1]))
    comments = re.findall(r"/\* polymul_forward_a_\d.*?\*/", text, re.S)
    assert ["".join(re.findall(r"layer (\d)", one)) for one in comments] == ["1", "234", "5"]


@pytest.mark.parametrize(
    ("strategy", "target", "why"),
    [
        (lambda: ntt(8380417).schedule(word=16), M4, "8380417 and their sums do not fit"),
        (lambda: ntt().schedule(reduction="plantard"), A72, "no Plantard product"),
        (lambda: ntt().schedule(merge=[3, 3]), M4, "5 layers, and the schedule merges 6"),
        (lambda: ntt().schedule(reduce_forward=[6]), M4, "reduces after layer 6"),
        (lambda: ntt(12289).schedule(reduce_inverse=[]), M4, "can reach"),
        (lambda: ntt().schedule(word=16), "avr", "does not know this target's"),
    ],
)
def test_an_impossible_schedule_is_refused_with_the_reason(strategy, target, why):
    with pytest.raises(NotApplicable, match=f"cannot be followed on {target}: .*{why}"):
        assembly(strategy(), target)


@pytest.mark.parametrize(
    ("choices", "why"),
    [
        ({"word": 8}, "16 or 32 bits"),
        ({"reduction": "shoup"}, "one of barrett"),
        ({"merge": 3}, "a list such as"),
        ({"merge": [7]}, "at most 6 layers"),
        ({"unroll": 0}, "at least 1"),
        ({"design": "mine"}, "one of portable"),
        ({"design": "portable", "word": 16}, "fix none beside it"),
    ],
)
def test_a_mistyped_schedule_is_refused_at_once(choices, why):
    with pytest.raises(InputError, match=why):
        ntt().schedule(**choices)


@pytest.mark.slow
def test_a_schedule_is_saved_and_the_command_line_follows_it(tmp_path, capsys):
    file, strategy = tmp_path / "mine.strategy", ntt().schedule(reduction="barrett", merge=(2, 3))
    strategy.save(file)
    assert assembly(Strategy.load(file)) == assembly(strategy)
    command = ["measure", "--ring", "3329, x^128+1", "--target", M4, "--kernel"]
    assert main([*command, str(file), "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["cycles"], printed["why_portable"]) == (
        Kernel(strategy, M4).measure().cycles,
        None,
    )
    assert main([*command, "general"]) == 0
    assert "portable C, because its schedule asks" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ring", "name", "target"),
    [
        ("kyber768", "ntt", M4),
        ("kyber768", "blocks", A72),
        ("ntruhps2048509", "tmvp-looped", M4),
        ("ntruhps2048509", "toeplitz-tc", A72),
    ],
)
def test_a_named_kernel_is_its_strategy_and_its_schedule(ring, name, target):
    named = Kernel.named(ring, name, target)
    rebuilt = chains.follow(Strategy(ring), named.strategy.chain)
    assert Kernel(rebuilt, target).files == named.files
    assert catalogue.choose(Ring(ring), catalogue.identify(rebuilt), target, False)


def test_strategies_are_the_same_by_their_maps_and_not_by_their_spelling():
    start = Strategy("3329, x^128+1")
    assert same(start.cooley_tukey(2, 2), start.cooley_tukey().cooley_tukey())
    roots = [r for r in range(2, 3329) if pow(r, 4, 3329) == 3328]
    assert not same(*(start.cooley_tukey(2, 2, root) for root in roots[:2]))
    assert not same(start, start.schedule(unroll=2))


@pytest.mark.slow
@pytest.mark.parametrize("q", [29101, 29129, 32749])
def test_plantards_product_in_halves_holds_for_a_modulus_near_the_words_limit(q):
    strategy = Strategy(f"{q}, x^16-1").cooley_tukey(2, layers=2).schedule(word=16)
    assert Kernel(strategy, "cortex-m4").prove().status == "proved"
