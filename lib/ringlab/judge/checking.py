"""`check`, which takes the user's sources through building, running and proving to a verdict."""

import shlex
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ringlab.errors import InputError
from ringlab.judge import proving
from ringlab.judge.building.flags import split_flags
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
from ringlab.kernels.provenance import checked_proof_time
from ringlab.prover.core.contract import Contract
from ringlab.prover.proving import TIME_LIMIT
from ringlab.report import excerpt
from ringlab.rings.ring import Ring
from ringlab.rings.workload import Workload

FLAGS, TIMEOUT = "-O2", 20
_FEWEST_CALLS = 16
"""How many calls on sampled inputs are made, however slow the kernel is."""
_LONGEST_TIMEOUT = 86400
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


def _checked_timeout(seconds: Any) -> float:
    with suppress(ValueError, TypeError):
        if 0 < float(seconds) <= _LONGEST_TIMEOUT:
            return float(seconds)
    raise InputError(f"the time limit must be above 0 and at most {_LONGEST_TIMEOUT} seconds")


def _suite(request: Request, contract: Contract, timeout: float, replay: Replay | None) -> Suite:
    """The calls to make: a random case, those that even a slow kernel must get, and the rest."""
    first, *rest = cases.sampled_cases(request.ring, contract)
    needed = cases.unit_cases(contract.n) if request.call.role == "transform" else []
    if replay is not None:
        needed.append(replayed(replay, contract))
    fewest = len(needed) + _FEWEST_CALLS
    return Suite(request.ring, contract, [first, *needed, *rest], fewest, timeout)


def _first_of_each(findings: list[Finding]) -> list[Finding]:
    """Keep the first fault of each kind, since one bad loop can cause thousands.

    A store to a and a store to b count as different kinds.
    """
    # Where equal operands take different paths, no difference can be put down to the operands.
    if any(one.kind == "state" for one in findings):
        findings = [one for one in findings if one.kind not in ("branch", "address", "cycles")]
    first: dict[tuple[str, str | None], Finding] = {}
    for finding in findings:
        first.setdefault((finding.kind, finding.details.get("buffer")), finding)
    return list(first.values())


def _judged(runner: Runner, request: Request, target: str, flags: str, seconds: float) -> Verdict:
    """Make the calls, compare their results, and try a proof. Measure the kernel if it passes."""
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
    notes = comparison.notes + observed.notes
    if observed.undecided:
        notes.append(f"There may be more: {observed.undecided}.")
    # The first case is run REPEAT more times, which do not count as inputs of their own.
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
        notes=notes,
        warnings=runner.program.build.warnings,
        transform=comparison.transform,
        base_product=comparison.base_product,
    )
    return _measured(verdict, runner, observed) if verdict.sound else verdict


def _measured(verdict: Verdict, runner: Runner, observed: Observations) -> Verdict:
    """The verdict with the kernel's cycles and memory, or with a note on why it has none."""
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

        verdict = check("mul.c", "kyber768", "cortex-m4", flags="-Os")
        verdict.proof.status, verdict.faults, verdict.measurement

    `sources` is a file, source text, several of those, or a dictionary from file names to text.
    They may include "polymul.h". `target` is "host", "cortex-m4", "cortex-a72" or "avr".

    The function is `polymul`, unless `function` names another product, or `transform` or
    `base_product` names one of those. Each takes a name, or a call such as "ntt_fast(x, zetas)". A
    call has up to six arguments. On the AVR it has up to four, with the result first.

    Given a name alone, the arguments come from the prototype, in the C that defines or calls the
    function or else in a header among the files. The result is the one pointer that is not `const`,
    or else the first; with no pointer to spare, the function works in place. Entries have 8, 16 or
    32 bits, and a structure that only wraps an array counts as that array. Without a prototype the
    entries are `polymul_t`, and a transform is called as ntt(out, in). When a transform is given by
    its name alone, `out` starts as a copy of `in`, so ntt(x) works too.

    `workload` and `small` say what is promised of the operands. `input_range` and `output_range`,
    such as "0..3328", say which integers the buffers may hold. An operand that has a range in the
    workload is stored as it is if that range lies within the buffer's, and otherwise as residues. A
    ternary b of a signed type is always stored as −1, 0 or 1.

    `flags` replace -O2. They follow the target's own flags, and one such as -mfloat-abi=softfp
    replaces the target's setting. If other functions in your files need files that you leave out,
    add "-ffunction-sections -Wl,--gc-sections". The files may have a `main`, which is not run, and
    constructors, which are. They may call the C library and its mathematics, except for `malloc` on
    the AVR. What they print is discarded.

    `replay` is one more input to try, as a dictionary of operands or a file from
    `Verdict.save_input`. `timeout` is the seconds that one call may take. `proof_time` is the
    seconds of processor time that the prover may take, and 0 skips the proof.

    A fault is part of the verdict. A `RinglabError` is raised if the code does not compile, an
    argument is unusable, or no verdict can be reached. docs/checking.md describes the contract and
    the faults.
    """
    # Any workload would count as true, and the kernel would pass on ternary operands alone.
    if small not in (False, True):
        raise InputError(f"small must be True or False, not {excerpt(small)}")
    ring = Ring(ring)
    runner_class = _runner_class(target)
    workload = Workload.of(workload, bool(small))
    flag_list = split_flags(flags)
    timeout = _checked_timeout(timeout)
    proof_time = float(checked_proof_time(proof_time))
    calls: dict[Role, Any] = {
        "product": function,
        "transform": transform,
        "base product": base_product,
    }
    with tempfile.TemporaryDirectory(prefix="ringlab-") as work:
        files = gather(sources, ring, workload, Path(work))
        request = requested(ring, calls, workload, files.header.workload, input_range, output_range)
        program = runner_class.built(files, flag_list, request.call, Path(work))
        parameters = prototype(program.build, request.call.symbol)
        contract = contract_of(request, parameters, files.header)
        runner = runner_class(program, _suite(request, contract, timeout, replay))
        return _judged(runner, request, target, shlex.join(flag_list), proof_time)
