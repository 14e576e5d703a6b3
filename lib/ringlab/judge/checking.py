"""From the user's sources to a verdict."""

import shlex
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ringlab.errors import InputError
from ringlab.judge import proving
from ringlab.judge.building.flags import words
from ringlab.judge.building.sources import Given, gather
from ringlab.judge.comparing.comparison import compared
from ringlab.judge.contract.call import Role, call_text
from ringlab.judge.contract.deriving import contract_of
from ringlab.judge.contract.prototypes import prototype
from ringlab.judge.contract.request import Request, requested
from ringlab.judge.finding import Finding
from ringlab.judge.inputs import cases
from ringlab.judge.inputs.replay import Replay, replayed
from ringlab.judge.inputs.suite import REPEAT, Suite
from ringlab.judge.running.arm import CortexA72Runner, CortexM4Runner
from ringlab.judge.running.avr import AvrRunner
from ringlab.judge.running.host import HostRunner
from ringlab.judge.running.observations import Observations
from ringlab.judge.running.runner import Runner
from ringlab.judge.verdict import Verdict
from ringlab.kernels import catalogue
from ringlab.prover.core.contract import Contract
from ringlab.prover.proving import TIME_LIMIT
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

FLAGS, TIMEOUT = "-O2", 20
_FEWEST, _LONGEST = 16, 86400
_RUNNERS: dict[str, type[Runner]] = {
    "host": HostRunner,
    "cortex-m4": CortexM4Runner,
    "cortex-a72": CortexA72Runner,
    "avr": AvrRunner,
}


def _runner_class(target: str) -> type[Runner]:
    if catalogue.checked_target(target) not in _RUNNERS:
        raise InputError(
            f"kernels for {target} cannot be judged; those for {', '.join(_RUNNERS)} can"
        )
    return _RUNNERS[target]


def _seconds(limit: Any, what: str) -> float:
    try:
        if 0 < float(limit) <= _LONGEST:
            return float(limit)
    except (ValueError, TypeError):
        pass
    raise InputError(f"{what} must be above 0 and at most {_LONGEST} seconds")


def _suite(request: Request, contract: Contract, timeout: float, replay: Replay | None) -> Suite:
    """A random case is the reference. Then come the cases that even a slow kernel must get."""
    first, *rest = cases.sampled_cases(request.ring, contract)
    needed = cases.unit_cases(contract.n) if request.call.role == "transform" else []
    needed += [] if replay is None else [replayed(replay, contract)]
    return Suite(request.ring, contract, [first, *needed, *rest], len(needed) + _FEWEST, timeout)


def _first_of_each(findings: list[Finding]) -> list[Finding]:
    """One bad loop has many stores. Each input that is changed counts for itself."""
    first: dict[tuple[str, str | None], Finding] = {}
    # Where equal operands take different paths, no difference can be put down to the operands.
    unclear = ("branch", "address", "cycles") * any(one.kind == "state" for one in findings)
    for finding in findings:
        if finding.kind not in unclear:
            first.setdefault((finding.kind, finding.details.get("buffer")), finding)
    return list(first.values())


def _judged(runner: Runner, request: Request, target: str, flags: str, seconds: float) -> Verdict:
    observed = runner.observe()
    comparison = compared(runner, request.call.role, observed)
    contract = comparison.contract or runner.suite.contract
    faults = _first_of_each(comparison.faults + observed.findings)
    if observed.undecided and not faults:
        raise InputError(f"no verdict: its results are right, but {observed.undecided}")
    if comparison.contract:
        proof, faults = proving.attempt(runner, contract, comparison.what, seconds, faults)
    else:
        proof = proving.refuted(contract, faults[0])
    more = [f"There may be more: {observed.undecided}."] * bool(observed.undecided)
    returned = len(observed.outputs)
    verdict = Verdict(
        symbol=contract.symbol,
        call=call_text(contract.symbol, contract.arguments),
        ring=request.ring,
        target=target,
        workload=request.workload,
        flags=flags,
        faults=_first_of_each(faults),
        proof=proof,
        inputs=max(returned - REPEAT, min(returned, 1)),
        traced=max(observed.traced - REPEAT, 0),
        notes=[*comparison.notes, *observed.notes, *more],
        warnings=runner.program.build.warnings,
        transform=comparison.transform,
        base_product=comparison.base_product,
    )
    return _measured(verdict, runner, observed) if verdict.sound else verdict


def _measured(verdict: Verdict, runner: Runner, observed: Observations) -> Verdict:
    try:
        measurement, report = runner.measure(observed)
    except InputError as error:
        return replace(verdict, notes=[*verdict.notes, f"It has no cycle count: {error}."])
    measurement = replace(
        measurement,
        kernel=verdict.symbol,
        ring=verdict.ring.name,
        small=verdict.small,
        workload="" if verdict.workload.is_plain else verdict.workload.text,
    )
    metered = (runner.program.elf, report) if report else None
    return replace(verdict, measurement=measurement, _metered=metered)


def check(
    sources: Given,
    ring: Ring | str,
    target: str = "host",
    workload: Workload | None = None,
    *,
    small: bool = False,
    flags: str | Sequence[str] = FLAGS,
    timeout: float = TIMEOUT,
    function: str | None = None,
    transform: str | None = None,
    base_product: str | None = None,
    input_range: Any = None,
    output_range: Any = None,
    replay: Replay | None = None,
    proof_time: float = TIME_LIMIT,
) -> Verdict:
    """Test your own kernel, in C or assembly, and try to prove its binary for all inputs.

    `sources` is a file, source text, several of those, or a dictionary from file names to text.
    They may include "polymul.h". The function is `polymul`, unless `function` names another
    product, or `transform` or `base_product` names one of those. Each takes a name, or a call such
    as "ntt_fast(x, zetas)".

    `workload` and `small` say what is promised of the operands. `input_range` and `output_range`,
    such as "0..3328", say where the words lie. `replay` is one more input, or a file that holds
    one. `timeout` is in seconds for each call, and `proof_time` in seconds for the prover.

    A fault is part of the verdict. Code that does not compile raises an error, with the
    compiler's message.
    """
    # Any workload would count as true, and the kernel would pass on ternary operands alone.
    if small not in (False, True):
        raise InputError(f"small must be True or False, not {excerpt(small)}")
    ring, kind, workload = Ring(ring), _runner_class(target), Workload.of(workload, bool(small))
    given, timeout = words(flags), _seconds(timeout, "the time limit")
    proof_time = _seconds(proof_time, "the proof's time limit")
    calls: dict[Role, Any] = {
        "product": function,
        "transform": transform,
        "base product": base_product,
    }
    with tempfile.TemporaryDirectory(prefix="ringlab-") as work:
        files = gather(sources, ring, workload, Path(work))
        workloads = workload, files.header.workload
        request = requested(ring, calls, workloads, input_range, output_range)
        program = kind.built(files, given, request.call, Path(work))
        parameters = prototype(program.build, request.call.symbol)
        contract = contract_of(request, parameters, files.header)
        runner = kind(program, _suite(request, contract, timeout, replay))
        return _judged(runner, request, target, shlex.join(given), proof_time)
