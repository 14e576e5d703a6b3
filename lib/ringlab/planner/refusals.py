"""Each trick, tried once on the ring, so that those that do not apply can say why."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ringlab.arithmetic.modular import factorisation, factors, is_prime, root_of_unity
from ringlab.errors import NotApplicable
from ringlab.planner import bilinear, model
from ringlab.planner.sketch import Problem
from ringlab.report import power
from ringlab.strategies import chains
from ringlab.transforms.layers import RADIX_LIMIT


class Refusal(NamedTuple):
    trick: str
    why: str


def _rader(q: int) -> None:
    if not is_prime(q):
        raise NotApplicable(
            f"its roots of unity need a prime coefficient modulus, and {q} = {factorisation(q)}"
        )
    if not any(3 < p <= RADIX_LIMIT for p in factors(q - 1)):
        raise NotApplicable(
            f"it needs a primitive p-th root of unity mod {q} for a prime p from 5 to "
            f"{RADIX_LIMIT}, and {q - 1} = {factorisation(q - 1)}"
        )


def _needs_odd(q: int) -> None:
    if q % 2 == 0:
        raise NotApplicable(f"the inverse transform divides by 2, which has no inverse modulo {q}")


def _needs_coprime_to_3(q: int) -> None:
    if q % 3 == 0:
        raise NotApplicable(f"the inverse transform divides by 3, which has no inverse modulo {q}")


def _one_prime(largest: int, limit: int) -> None:
    if 2 * largest >= limit:
        raise NotApplicable(
            f"a coefficient of the integer product can reach {largest}, which needs an auxiliary "
            f"prime above {2 * largest}, and the limit is {power(2, limit.bit_length() - 1)}"
        )


def _ternary(problem: Problem) -> None:
    if not problem.start.small:
        reach = problem.start.workload.magnitudes(problem.ring)[1]
        raise NotApplicable(f"it needs the promise of a ternary b, and b can reach {reach}")


def _toom(problem: Problem, ways: int) -> None:
    n, q = problem.ring.n, problem.ring.q
    found = bilinear.best_points(ways, q)
    if not found:
        # No points will do, and the trick itself says why.
        problem.start.embed(n + -n % ways).toom(ways)
        return
    lost, used = found.bits_lost, q.bit_length() - 1
    if lost and used + lost > bilinear.WORD_BITS:
        raise NotApplicable(
            f"at its best points it loses {lost} bit{'s' * (lost > 1)}, and q = {q} has "
            f"taken {used} of a word's {bilinear.WORD_BITS}"
        )


def _probes(problem: Problem) -> Iterator[tuple[str, Callable[[], object]]]:
    """Each trick's name, with a function that raises `NotApplicable` if the ring rules it out."""
    n, q, attempt = problem.ring.n, problem.ring.q, partial(chains.follow, problem.start)
    length = 1 << max(1, (2 * n - 2).bit_length())
    third = 1 << max(1, ((2 * n - 2) // 3).bit_length())
    layers = max(1, (n & -n).bit_length() - 1)

    def roots(order: int) -> None:
        _needs_odd(q)
        root_of_unity(order, q)

    yield "complete NTT in the ring", partial(attempt, f"cooley_tukey(2, {layers})")
    if problem.twist and layers > 1:
        yield "incomplete NTT in the ring", partial(attempt, "cooley_tukey(2)")
    yield "Gentleman–Sande in the ring", partial(attempt, "gentleman_sande(2)")
    yield f"complete NTT of length {length} modulo q", partial(roots, length)
    yield f"Good's trick, 3 × {third}, complete modulo q", partial(roots, third)
    yield "radix 3 modulo q", partial(root_of_unity, 3, q)
    yield "Rader's algorithm modulo q", partial(_rader, q)
    yield "trinomial split", partial(attempt, "split_trinomial()")
    yield "Bruun in the ring", partial(attempt, "bruun()")
    yield "Schönhage and Nussbaumer, radix 2", partial(_needs_odd, q)
    yield "Schönhage, radix 3", partial(_needs_coprime_to_3, q)
    yield "Toeplitz form", partial(attempt, "toeplitz()")
    for ways in 3, 4, 5:
        yield f"Toom-{ways}", partial(_toom, problem, ways)
    yield "lift to one prime in 16-bit words", partial(_one_prime, problem.largest, model.NARROW)
    yield "lift to one prime in 32-bit words", partial(_one_prime, problem.largest, 2**31)
    yield "adding by signs", partial(_ternary, problem)


def refusals(problem: Problem) -> Iterator[Refusal]:
    for trick, probe in _probes(problem):
        try:
            probe()
        except NotApplicable as cause:
            yield Refusal(trick, str(cause))
