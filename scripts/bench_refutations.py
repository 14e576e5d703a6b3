"""Try the prover on kernels that are broken on purpose, and rewrite data/measured/refutations.csv.

Two kinds are tried on all three instruction sets: portable C without a reduction for which
`bounds(without=k)` has a failing input, and seeded mutants of our binaries. The script fails if a
kernel is proved that a known input shows to be wrong.
"""

import argparse
import csv
import os
import re
import resource
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from copy import copy
from functools import cache
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from tqdm import tqdm

from ringlab import Fault, Kernel, Strategy
from ringlab.arithmetic.modular import Ints
from ringlab.instructions.disassembler import disassembled
from ringlab.instructions.stops import Unknown
from ringlab.kernels import catalogue
from ringlab.kernels.kernel import variant
from ringlab.kernels.portable import portable
from ringlab.prover.core.execution import executions
from ringlab.prover.core.image import Image
from ringlab.resources import DATA
from ringlab.rings.samples import extreme_operands, random_operands
from ringlab.targets import process
from ringlab.targets.elf import Elf
from ringlab.targets.host import Host

FILE = DATA / "measured" / "refutations.csv"
TARGETS = "cortex-m4", "cortex-a72", "host"
KINDS = "opcode", "constant", "register", "dropped"
_NO_OPERATION = {"ARM": b"\x00\xbf", "AArch64": b"\x1f\x20\x03\xd5", "x64": b"\x90"}
_SECONDS = 5
"""After so long, a mutant counts as hanging."""

REDUCING: dict[str, Callable[[], Strategy]] = {
    "Cooley-Tukey": lambda: Strategy("12289, x^32+1").cooley_tukey(2, 5),
    "Gentleman-Sande": lambda: Strategy("3329, x^64+1").gentleman_sande(2, 5),
    "Kyber": lambda: Strategy("3329, x^256+1").cooley_tukey(2, 7),
    "Karatsuba": lambda: Strategy("16381, x^8-x-1").embed().karatsuba(layers=3),
    "32 bits": lambda: Strategy("2013265921, x^8+1").cooley_tukey(2, 3),
    "Rader": lambda: Strategy("15361, x^10-1").rader(5),
    "lift": lambda: Strategy("2048, x^16+1").lift(7681, 12289).cooley_tukey(2, 4),
}
MUTATED: list[Callable[[], Strategy]] = [
    lambda: Strategy("3329, x^16+1").cooley_tukey(2, 3),
    lambda: Strategy("8192, x^8+1", small=True).lift(65537).cooley_tukey(2, 2),
    lambda: Strategy("2048, x^11-1").toeplitz(12).toom(3),
    lambda: Strategy("3329, x^64+1").cooley_tukey(2, 2),
    lambda: Strategy("2048, x^64-1").toeplitz().karatsuba(2, 2),
]
"""Small kernels, of which the last two are vector code where the target has it."""

type Outcome = tuple[str, str, bool, str]
"""The kind of change, the target, whether a known input shows it wrong, and the prover's answer."""


def omissions() -> Iterator[tuple[str, int, str]]:
    for name, chain in REDUCING.items():
        for k in range(1, len(chain().bounds().reductions.rows) + 1):
            if chain().bounds(without=k).overflow:
                yield from ((name, k, target) for target in TARGETS)


def lacking(strategy: Strategy, k: int, target: str) -> Kernel:
    """Its portable C without reduction k, for which `bounds` must have a failing input."""
    overflow = strategy.bounds(without=k).overflow
    assert overflow
    source = catalogue.fitted(portable(strategy, overflow.programs[1]), strategy.ring, target)
    return variant(Kernel(strategy, target), "custom", source)


def without_reduction(job: tuple[str, int, str]) -> Outcome:
    name, k, target = job
    proof = lacking(REDUCING[name](), k, target).prove()
    if proof.status != "refuted":
        tqdm.write(f"{name} without reduction {k} on {target}: {proof.reason}")
    return "reduction", target, True, proof.status


@cache
def _original(number: int, target: str) -> tuple[Kernel, list[int]]:
    """A kernel, and the instructions that it runs. One in every few is the default for Kyber."""
    if number < len(MUTATED):
        kernel = Kernel(MUTATED[number](), target)
    else:
        kernel = Kernel.named("kyber768", target=target)
    [run] = executions(Image.of(kernel._library.elf), kernel._contract, float("inf"))
    return kernel, sorted(set(run.process.trace))


def _kind(old: tuple[int, str, str], new: tuple[int, str, str]) -> str | None:
    """What a change of one bit has changed."""
    if new == old or new[0] != old[0]:
        return None
    if new[1] != old[1]:
        return "opcode"
    registers = [re.sub(r"-?\b(0x[0-9a-f]+|\d+)\b", "", one[2]) for one in (old, new)]
    return "constant" if registers[0] == registers[1] else "register"


def _mutation(elf: Elf, addresses: list[int], kind: str, random: Random) -> tuple[int, bytes]:
    while True:
        address = random.choice(addresses)
        code = elf.bytes_at(address, 15)
        # The disassembler would carry an `it` over to the next instructions that it is given.
        if elf.machine == "ARM" and code[1] in {0xBF, *(0xBF ^ 1 << bit for bit in range(8))}:
            continue
        old = disassembled(elf.machine, code, address)
        if kind == "dropped":
            filler = _NO_OPERATION[elf.machine]
            return address, filler * (old[0] // len(filler))
        bits = int.from_bytes(code[: old[0]], "little") ^ 1 << random.randrange(8 * old[0])
        changed = bits.to_bytes(old[0], "little")
        try:
            if _kind(old, disassembled(elf.machine, changed + code[old[0] :], address)) == kind:
                return address, changed
        except Unknown:
            continue


def _patched(elf: Elf, address: int, code: bytes, path: Path) -> Elf:
    data, section = bytearray(elf.path.read_bytes()), next(s for s in elf.sections if address in s)
    at = data.index(section.data) + address - section.start
    data[at : at + len(code)] = code
    path.write_bytes(data)
    path.chmod(0o700)
    return Elf(path)


def _apart(library: Any, a: Ints, b: Ints) -> Any:
    """A mutant's products on the host, in a process that it may crash."""

    def work() -> None:
        for number in signal.SIGSEGV, signal.SIGILL, signal.SIGBUS, signal.SIGFPE, signal.SIGABRT:
            signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        library._library, library._functions = library._ffi.dlopen(str(library.elf.path)), {}
        sending.send(Host.multiply(library, a, b))

    receiving, sending = get_context("fork").Pipe(duplex=False)
    child = get_context("fork").Process(target=work)
    child.start()
    sending.close()
    try:
        if not receiving.poll(_SECONDS):
            raise Fault("it hangs")
        return receiving.recv()
    except EOFError:
        raise Fault("it crashes") from None
    finally:
        child.kill()
        child.join()


def mutant(job: tuple[int, int, str, str]) -> Outcome:
    seed, number, target, kind = job
    original, addresses = _original(number, target)
    kernel, library = copy(original), copy(original._library)
    patchable: Any = library
    with tempfile.TemporaryDirectory() as folder:
        change = _mutation(library.elf, addresses, kind, Random(seed))
        patchable.elf = _patched(library.elf, *change, Path(folder) / "mutant")
        patchable.timeout, kernel._library = _SECONDS, library
        if target == "host":
            patchable.multiply = lambda a, b: _apart(library, a, b)
        proof = kernel.prove(time_limit=_SECONDS)
        wrong = proof.status == "refuted" or _is_wrong(kernel)
    if wrong and proof.status != "refuted":
        tqdm.write(f"mutant {job} is wrong, and {proof.status}: {proof.reason}")
    return kind, target, wrong, proof.status


def _is_wrong(kernel: Kernel) -> bool:
    ring, small = kernel.ring, kernel.small
    both = random_operands(ring, small, 32), extreme_operands(ring, small)
    a, b = (np.vstack(pair) for pair in zip(*both, strict=True))
    try:
        return not np.array_equal(kernel._multiply(a, b), list(map(ring.multiply, a, b)))
    except Fault:
        return True


def mutants(count: int) -> list[tuple[int, int, str, str]]:
    """Kyber's own kernels take one turn in sixteen."""
    numbers = [*range(len(MUTATED))] * 3 + [len(MUTATED)]
    choices = [(number, target, kind) for number in numbers for target in TARGETS for kind in KINDS]
    return [(seed, *choice) for seed, choice in enumerate(islice(cycle(choices), count))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mutants", type=int, default=1000, help="how many (default: 1000)")
    changes, removals = mutants(parser.parse_args().mutants), list(omissions())
    with ProcessPoolExecutor(
        min(8, os.cpu_count() or 1), initializer=process.become_worker
    ) as pool:
        counts = Counter(tqdm(pool.map(without_reduction, removals), "reductions", len(removals)))
        counts.update(tqdm(pool.map(mutant, changes), "mutants", len(changes), mininterval=5))
    with FILE.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(["change", "target", "known wrong", "status", "kernels"])
        for (kind, target, wrong, status), count in sorted(counts.items()):
            writer.writerow([kind, target, str(wrong).lower(), status, count])
    if any(wrong and status == "proved" for _, _, wrong, status in counts):
        sys.exit("A kernel that is wrong was proved.")


if __name__ == "__main__":
    main()
