"""From a binary and a contract to a proof, a failing input, or the reason why there is neither."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from ringlab.arithmetic.modular import Ints
from ringlab.errors import Fault
from ringlab.instructions import MACHINES
from ringlab.instructions.stops import Dependence, Stop
from ringlab.prover import inputs as real
from ringlab.prover.contracts import covered
from ringlab.prover.core.contract import Contract
from ringlab.prover.core.decision import Decision, decide
from ringlab.prover.core.execution import SymbolicExecution
from ringlab.prover.core.image import Image
from ringlab.prover.core.process import CallStopped
from ringlab.prover.core.specifications import Linear
from ringlab.prover.counterexamples import InputSearch
from ringlab.prover.hints import hints
from ringlab.prover.inputs import Inputs, Run
from ringlab.prover.leaks import leads
from ringlab.prover.obstacles import Obstacles
from ringlab.prover.proof import Proof
from ringlab.prover.stages import fullness, stages
from ringlab.prover.widest import output_span, widest
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.values import Form
from ringlab.targets import qemu
from ringlab.targets.elf import Elf

TIME_LIMIT = 120
"""The seconds of processor time after which the answer is "open"."""


def prove(
    elf: Elf,
    contract: Contract,
    run: Run,
    *,
    where: Callable[[int], str] | None = None,
    time_limit: float = TIME_LIMIT,
    failing: Inputs | None = None,
    widen: bool = True,
) -> Proof:
    """Prove or refute that a function of the binary `elf` meets its contract.

    `run` runs the real binary on given inputs, which confirms a proof and every refutation. `where`
    names the instruction at an address, for the report. `failing` is an input that is already known
    to fail, so that we only look for its cause. With `widen`, a linear map is also proved for the
    widest inputs that it allows.
    """
    start = time.thread_time()
    prover = _Prover(contract, run, where or partial(qemu.where, elf), start + time_limit)
    return replace(prover.proof(elf, failing, widen), seconds=round(time.thread_time() - start, 2))


class _Failure(NamedTuple):
    """One input on which the real binary fails, the index of a wrong output, and that in words."""

    inputs: Inputs
    output: int
    result: str


class _Prover:
    def __init__(
        self, contract: Contract, run: Run, where: Callable[[int], str], deadline: float
    ) -> None:
        self.contract, self.run, self.where, self.deadline = contract, run, where, deadline
        self.open = Proof("open", contract.symbol, covered(contract))

    def proof(self, elf: Elf, failing: Inputs | None, widen: bool) -> Proof:
        if elf.machine not in MACHINES:
            return replace(self.open, reason="the prover does not read this instruction set")
        try:
            image = Image.of(elf)
            decision = decide(image, self.contract, hints, self.deadline)
        except Stop as stop:
            return replace(self.open, reason=f"the function {stop}")
        except CallStopped as stopped:
            return self._stopped(stopped)
        proof = self._confirmed(decision) if decision.proved else self._searched(decision, failing)
        if widen and isinstance(self.contract.specification, Linear):
            found = widest(image, self.contract, self.where, self.deadline, decision)
            proof = replace(proof, widest=found)
        return replace(proof, instructions=len(decision.execution.process.trace))

    def _stopped(self, stopped: CallStopped) -> Proof:
        """The answer for a call that could not be followed to its end."""
        process, reason = stopped.process, stopped.reason
        # A jump that leads nowhere is the fault of the instruction before.
        addresses = [process.machine.address, *reversed(process.trace[-2:])]
        place = self.where(next((at for at in addresses if process.memory.region(at, 1)), 0))
        proof = replace(
            self.open,
            reason=f"{place} {reason}",
            instruction=place,
            instructions=len(process.trace),
        )
        if failure := self._failure(real.drawn(self.contract, np.random.default_rng(0), 2)):
            return self._refuted(proof, failure)
        found = leads(stopped, self.contract) if isinstance(reason, Dependence) else []
        return replace(proof, leads=[self._listed(one) for one in found])

    def _confirmed(self, decision: Decision) -> Proof:
        """Accept a proof only if the circuit and the real binary agree on one random input.

        That input also checks every range in the circuit.
        """
        execution = decision.execution
        inputs = real.drawn(self.contract, np.random.default_rng(0), 1)
        try:
            outputs = self.run(real.stored(self.contract, inputs))[:, 0].tolist()
        except Fault:
            outputs = None
        if list(map(_evaluated(execution, inputs), execution.outputs)) != outputs:
            proof = replace(self.open, reason="the binary does not do what the prover read in it")
            failure = self._failure(inputs)
            return self._refuted(proof, failure) if failure else proof
        return replace(
            self.open,
            status="proved",
            output_range=output_span(decision),
            fullness=fullness(execution.process),
            stages=stages(execution),
        )

    def _searched(self, decision: Decision, failing: Inputs | None) -> Proof:
        """The answer if there is no proof: "refuted" if we find an input, or else "open"."""
        execution, obstacles = decision.execution, Obstacles(decision)
        candidates = chain([failing] if failing else [], self._candidates(obstacles))
        failure = next(filter(None, map(self._failure, candidates)), None)
        if failure:
            on_zeros = _evaluated(execution, {name: 0 * x for name, x in failure.inputs.items()})
            step, reason = obstacles.on(
                _evaluated(execution, failure.inputs), on_zeros, failure.output
            )
        else:
            step, reason = obstacles.first()
            reason += ". No input was found on which it fails"
        place = self.where(execution.process.trace[step])
        proof = replace(self.open, reason=f"{place} {reason}", instruction=place)
        return self._refuted(proof, failure) if failure else proof

    def _failure(self, inputs: Inputs) -> _Failure | None:
        """The first of these inputs on which the real binary breaks the contract."""
        try:
            outputs = self.run(real.stored(self.contract, inputs))
        except Fault as fault:
            first, *others = _columns(inputs)
            if not others:
                return _Failure(first, 0, f"the real binary fails: {fault}")
            return next(filter(None, map(self._failure, [first, *others])), None)
        wrong = np.argwhere(real.wrong(self.contract, inputs, outputs).T)
        if len(wrong) == 0:
            return None
        column, output = wrong[0].tolist()
        one = _columns(inputs)[column]
        return _Failure(one, output, self._result(one, outputs[:, [column]], output))

    def _refuted(self, proof: Proof, failure: _Failure) -> Proof:
        reason = f"{proof.reason}, and {failure.result}"
        return replace(proof, status="refuted", reason=reason, input=self._listed(failure.inputs))

    def _candidates(self, obstacles: Obstacles) -> Iterator[Inputs]:
        """Batches of inputs that may fail, with the cheapest first, until the time is up."""
        execution = obstacles.execution
        search = InputSearch(execution.process.circuit, execution.operands, self.contract)
        solved = map(search.extremes, obstacles.targets())
        for inputs in chain(search.samples(), *solved, search.drawn_wrong(execution.outputs)):
            yield inputs
            if time.thread_time() > self.deadline:
                return

    def _result(self, inputs: Inputs, outputs: Ints, index: int) -> str:
        """Say in words what is wrong with one output."""
        contract, got = self.contract, int(outputs[index, 0])
        low = contract.output_range[0] if contract.output_range else -(contract.q // 2)
        right = (int(real.expected(contract, inputs)[index, 0]) - low) % contract.q + low
        if (got - right) % contract.q:
            return f"coefficient {index} comes out as {got} in place of {right}"
        return f"coefficient {index} comes out as {got}, which is outside the output's range"

    def _listed(self, inputs: Inputs) -> dict[str, list[int]]:
        return {name: x[:, 0].tolist() for name, x in real.stored(self.contract, inputs).items()}


def _evaluated(execution: SymbolicExecution, inputs: Inputs) -> Evaluation:
    given = {
        x.node: value
        for name, operand in execution.operands.items()
        for x, value in zip(operand, inputs[name][:, 0].tolist(), strict=True)
        if isinstance(x, Form)
    }
    return Evaluation(execution.process.circuit, given)


def _columns(inputs: Inputs) -> list[Inputs]:
    """Split a batch into its single inputs."""
    count = next(iter(inputs.values())).shape[1]
    return [{name: x[:, [i]] for name, x in inputs.items()} for i in range(count)]
