"""What the sampled results show: which map the function computes, and where it fails to."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.comparing import base_products, results, transforms
from ringlab.judge.comparing.causes import likely_cause
from ringlab.judge.contract.call import Role
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import REPEAT
from ringlab.judge.running.observations import Observations
from ringlab.judge.running.runner import NoReturn, Runner
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.specifications import Linear


@dataclass
class ComparedResults:
    what: str
    """What messages call the function, such as "product" or "inverse transform"."""
    contract: Contract | None = None
    """The contract with the map that was identified, or None if a fault has prevented that."""
    faults: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    transform: dict[str, Any] | None = None
    base_product: dict[str, Any] | None = None


def _result_starts_as_input(contract: Contract) -> bool:
    return "c" in contract.buffers and bool(contract.buffers["c"].holds)


def _transform(runner: Runner, got: Ints) -> ComparedResults:
    suite = runner.suite
    if len(got) <= REPEAT + suite.ring.n:
        return ComparedResults("transform")
    identified = transforms.identify(suite, got)
    if isinstance(identified, Finding):
        return ComparedResults("transform", faults=[identified])
    data, words = transforms.described(suite.ring, identified)
    if _result_starts_as_input(suite.contract):
        words += " Its first argument, c, starts as a copy of a."
    contract = replace(suite.contract, specification=Linear(identified.matrix))
    return ComparedResults(
        f"{identified.direction} transform", contract, notes=[words], transform=data
    )


def _base_product(runner: Runner) -> ComparedResults:
    suite = runner.suite
    what = "base product"
    try:
        identified = base_products.identify(suite.ring, runner.all_results)
    except base_products.NoBaseProduct as reason:
        return ComparedResults(
            what, faults=[suite.finding("wrong", f"a wrong {what}: {reason}", 0)]
        )
    except NoReturn as stop:
        again = runner.on([stop.case]).suite
        message = "a crash or a hang: it did not return"
        return ComparedResults(what, faults=[again.finding("crash", message, REPEAT + 1)])
    data, words = base_products.described(suite.ring, identified)
    contract = replace(suite.contract, specification=identified)
    return ComparedResults(what, contract, notes=[words], base_product=data)


def _missing_table(runner: Runner) -> list[str]:
    """A note, if a transform may have been given its input where it expects a table."""
    contract = runner.suite.contract
    tables = runner.program.build.tables()
    if not tables or not _result_starts_as_input(contract):
        return []
    call = f'"{contract.symbol}(x, {tables[0]})"'
    return [f"If its second argument is a table, write its call, such as {call}."]


def compared(runner: Runner, role: Role, observed: Observations) -> ComparedResults:
    """Identify the map that the function computes, and compare all its results with that map's."""
    suite = runner.suite
    got = np.array(observed.outputs, np.int64)
    if not len(got):
        return ComparedResults(role)
    if role == "product":
        found = ComparedResults(role, suite.contract)
    elif role == "transform":
        found = _transform(runner, got)
    else:
        found = ComparedResults(role) if observed.stop else _base_product(runner)
    if not found.contract:
        if role == "transform":
            found.notes += _missing_table(runner)
        return found
    want = results.expected(suite.ring, found.contract, suite.calls[: len(got)])
    found.faults += results.findings(suite, got, want, found.what)
    if [one.kind for one in found.faults] == ["wrong"] and not observed.stop:
        failed = [suite.calls[i] for i in np.flatnonzero(((got - want) % suite.ring.q).any(1))]
        if cause := likely_cause(runner, found.contract, failed):
            found.faults[0] = replace(
                found.faults[0], message=f"{found.faults[0].message}. {cause}"
            )
    if found.faults:
        found.transform = found.base_product = None
    elif role != "product":
        found.notes[0] += f" Its sampled results span {got.min()}..{got.max()}."
    return found
