"""Running the prover on the binary, and reconciling its answer with the sampled calls.

An input that the prover suspects counts as a fault only if the fault shows when the binary is run
on it. A fault that a sampled input showed refutes the kernel, whatever the prover says.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.judge.comparing import results
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.cases import Case, as_values
from ringlab.judge.running.runner import NoReturn, Runner
from ringlab.prover import Proof, prove
from ringlab.prover.contracts import covered
from ringlab.prover.core.contract import Contract
from ringlab.prover.inputs import Inputs

_FOUND = "found by the prover"


def _case(operands: Mapping[str, Any]) -> Case:
    return Case(_FOUND, {name: np.array(x) for name, x in operands.items() if name != "name"})


def refuted(contract: Contract, fault: Finding, proof: Proof | None = None) -> Proof:
    """The refutation that a fault amounts to. `proof` is the prover's attempt, if it made one."""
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


def _run_prover(runner: Runner, contract: Contract, seconds: float, failing: Case | None) -> Proof:
    """Run the prover. `failing` is a case with a wrong result, whose cause it should find."""
    if not seconds:
        return Proof("open", contract.symbol, covered(contract), "no proof was asked for")

    def run(inputs: Inputs) -> Ints:
        columns = zip(*(x.T for x in inputs.values()), strict=True)
        cases = [Case(_FOUND, dict(zip(inputs, one, strict=True))) for one in columns]
        return runner.all_results(cases).T

    return prove(
        runner.program.elf,
        contract,
        run,
        where=runner.program.where,
        time_limit=seconds,
        failing=as_values(contract, failing) if failing else None,
    )


def _located(
    runner: Runner, contract: Contract, seconds: float, faults: list[Finding]
) -> tuple[Proof, list[Finding]]:
    """Have the prover name the instruction at which a wrong result first goes wrong.

    It can do so only if that is the one fault, since any other would stop it.
    """
    first, *others = faults
    if others or first.kind not in ("wrong", "range"):
        return refuted(contract, first), faults
    try:
        proof = _run_prover(runner, contract, seconds, _case(first.details["input"]))
    except NoReturn:
        return refuted(contract, first), faults
    if proof.status != "refuted":
        return refuted(contract, first, proof), faults
    return proof, [replace(first, details=first.details | {"instruction": proof.instruction})]


def attempt(
    runner: Runner, contract: Contract, what: str, seconds: float, sampled: list[Finding]
) -> tuple[Proof, list[Finding]]:
    """The proof and all faults: the sampled ones, or else those that the prover has led to.

    `what` names the function's job in messages, such as "product".
    """
    if sampled:
        return _located(runner, contract, seconds, sampled)
    try:
        proof = _run_prover(runner, contract, seconds, None)
        suspects = [_case(proof.input)] if proof.input else list(map(_case, proof.leads))
    except NoReturn as stop:
        reason = "it did not return from one of the prover's inputs"
        proof = Proof("open", contract.symbol, covered(contract), reason)
        suspects = [stop.case]
    if not suspects:
        return proof, []
    return _confirmed(runner.on(suspects), contract, what, proof)


def _confirmed(
    again: Runner, contract: Contract, what: str, proof: Proof
) -> tuple[Proof, list[Finding]]:
    """Run the inputs that the prover suspects under the watcher."""
    observed = again.observe()
    faults = []
    if observed.outputs:
        got = np.array(observed.outputs)
        want = results.expected(again.suite.ring, contract, again.suite.calls[: len(got)])
        if wrong := results.first_failure(again.suite, got, want, what):
            message = f"{wrong.message}. No sampled input showed it"
            place = {"instruction": proof.instruction} if proof.input else {}
            faults.append(Finding(wrong.kind, message, wrong.details | place))
    if faults and proof.input:
        return proof, faults + observed.findings
    faults += observed.findings
    if faults:
        return refuted(contract, faults[0], proof), faults
    if proof.input:
        reason = f"{proof.reason}. It was right when it was run again, so it may use unset memory"
        fault = again.suite.finding("wrong", f"a wrong {what}: {reason}", len(again.suite.calls))
        return proof, [fault]
    return proof, []
