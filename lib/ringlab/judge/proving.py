"""The prover on the judged binary, and its answer set beside what the sampled calls showed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.comparing import results
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.cases import Case, as_values
from ringlab.judge.running.runner import Runner
from ringlab.prover import Proof, prove
from ringlab.prover.contracts import covered
from ringlab.prover.core.contract import Contract
from ringlab.prover.inputs import Inputs

FOUND = "found by the prover"
_RESULTS = "wrong", "range"


class NoReturn(Exception):
    """The function crashed or hung on an input that was not among the sampled ones."""

    def __init__(self, case: Case) -> None:
        self.case = case


def all_results(runner: Runner, cases: Sequence[Case]) -> Ints:
    """One row for each case. It raises `NoReturn`."""
    if len(got := runner.results(cases)) < len(cases):
        raise NoReturn(cases[len(got)])
    return np.array(got)


def _case(operands: Mapping[str, Any]) -> Case:
    return Case(FOUND, {name: np.array(x) for name, x in operands.items() if name != "name"})


def refuted(contract: Contract, fault: Finding, proof: Proof | None = None) -> Proof:
    """A fault on the real binary refutes the contract, whatever the prover has made of it."""
    operands = {name: x for name, x in fault.details["input"].items() if name != "name"}
    return Proof(
        "refuted",
        contract.symbol,
        covered(contract),
        reason=fault.message,
        instruction=fault.details.get("instruction"),
        input=operands,
        seconds=0.0 if proof is None else proof.seconds,
    )


def _proof(runner: Runner, contract: Contract, seconds: float, failing: Case | None) -> Proof:
    def run(inputs: Inputs) -> Ints:
        columns = zip(*(x.T for x in inputs.values()), strict=True)
        cases = [Case(FOUND, dict(zip(inputs, one, strict=True))) for one in columns]
        return all_results(runner, cases).T

    return prove(
        runner.program.elf,
        contract,
        run,
        where=runner.program.where,
        time_limit=seconds,
        failing=as_values(contract, failing) if failing else None,
    )


def _explained(
    runner: Runner, contract: Contract, seconds: float, faults: list[Finding]
) -> tuple[Proof, list[Finding]]:
    """The prover can say where a wrong result first goes wrong. Any other fault would stop it."""
    first, *others = faults
    if others or first.kind not in _RESULTS:
        return refuted(contract, first), faults
    try:
        proof = _proof(runner, contract, seconds, _case(first.details["input"]))
    except NoReturn:
        return refuted(contract, first), faults
    if proof.status != "refuted":
        return refuted(contract, first, proof), faults
    return proof, [replace(first, details=first.details | {"instruction": proof.instruction})]


def attempt(
    runner: Runner, contract: Contract, what: str, seconds: float, sampled: list[Finding]
) -> tuple[Proof, list[Finding]]:
    """The proof, and all faults: the sampled ones, or else those that the prover has led to."""
    if sampled:
        return _explained(runner, contract, seconds, sampled)
    try:
        proof = _proof(runner, contract, seconds, None)
        suspects = [_case(one) for one in ([proof.input] if proof.input else proof.leads)]
    except NoReturn as stop:
        reason = "it did not return from one of the prover's inputs"
        proof, suspects = Proof("open", contract.symbol, covered(contract), reason), [stop.case]
    if not suspects:
        return proof, []
    return _confirmed(runner.on(suspects), contract, what, proof)


def _confirmed(
    again: Runner, contract: Contract, what: str, proof: Proof
) -> tuple[Proof, list[Finding]]:
    """Run the inputs that the prover suspects under the watcher."""
    observed, faults = again.observe(), []
    if observed.outputs:
        got = np.array(observed.outputs)
        want = results.expected(again.suite.ring, contract, again.suite.calls[: len(got)])
        if wrong := results.breach(again.suite, got, want, what):
            message = f"{wrong.message}. No sampled input showed it"
            place = {"instruction": proof.instruction} if proof.input else {}
            faults.append(Finding(wrong.kind, message, wrong.details | place))
    if faults and proof.input:
        return proof, faults + observed.findings
    if faults := faults + observed.findings:
        return refuted(contract, faults[0], proof), faults
    if proof.input:
        reason = f"{proof.reason}. It was right when it was run again, so it may use unset memory"
        fault = again.suite.finding("wrong", f"a wrong {what}: {reason}", len(again.suite.calls))
        return proof, [fault]
    return proof, []
