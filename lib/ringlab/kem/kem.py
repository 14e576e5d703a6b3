"""A KEM's C version, built for a target."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ringlab.errors import Fault, InputError
from ringlab.kem import parts, schemes
from ringlab.kem.drbg import Drbg
from ringlab.kem.scheme import Choice, Random, Scheme, checked
from ringlab.kem.stored import DEFAULT
from ringlab.kernels import catalogue
from ringlab.report import Table, excerpt
from ringlab.targets.library import Call, Library, Observed
from ringlab.targets.measurement import Measurement

OPERATIONS = {
    "keygen": Call("crypto_kem_keypair", ("pk", "sk"), 2),
    "encaps": Call("crypto_kem_enc", ("ct", "ss", "pk"), 2),
    "decaps": Call("crypto_kem_dec", ("ss", "ct", "sk")),
}
_LOAD, _STATUS = Call("tape_load", ("status", "tape")), Call("tape_status", ("status",))
_ONE_TAPE = threading.Lock()
"""On the host, all threads share a library's tape."""


@dataclass(frozen=True, repr=False)
class Exchange:
    """A key generation, an encapsulation and its decapsulation."""

    pk: bytes
    sk: bytes
    ct: bytes
    ss: bytes
    costs: dict[str, Measurement]
    """The cost of each operation. Its stages are the shares of hashing, sorting and so on."""
    traces: dict[str, int]
    """A digest of each operation's trace, as in `Observed`. No secret may change it."""
    draws: dict[str, list[int]]
    """The sizes that each operation asked of randombytes. A public retry shows here."""

    def table(self) -> Table:
        rows = [
            {"operation": operation, f"cycles ({m.label})": m.cycles}
            | {"stack, bytes": m.stack, "static RAM, bytes": m.static}
            for operation, m in self.costs.items()
        ]
        m = self.costs["keygen"]
        conditions = "; ".join(filter(None, [m.machine, m.compiler, m.flags]))
        note = f"{conditions}.\nThe random generator is not counted."
        return Table(rows, f"shared secret {self.ss.hex()}", note)

    def __repr__(self) -> str:
        return repr(self.table())

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


@dataclass(frozen=True)
class _CallResult:
    buffers: dict[str, bytes]
    cost: Measurement | None
    trace: int | None
    draws: list[int]


class Kem:
    """A KEM in C, on one of its ring's kernels. It is built when it is first used.

    `name` is a parameter set, and `kernel` one of the names that `ringlab kernels` lists for its
    ring. Keys, ciphertexts and secrets are bytes, and `random(n)` must return n random bytes.

        kem = Kem("ml-kem-768", "cortex-m4")
        pk, sk = kem.keygen(os.urandom)
        ct, ss = kem.encaps(pk, os.urandom)
        kem.decaps(sk, ct) == ss
        kem.exchange(bytes(48))    # all three operations, with their costs
    """

    def __init__(
        self, name: str, target: str = "host", kernel: str | None = None, variant: str = "speed"
    ) -> None:
        self.scheme: Scheme = schemes.scheme(name)
        self.choice = Choice(catalogue.checked_target(target), kernel, variant)
        self._check_offered("variant", variant, self.scheme.variants)
        if kernel is not None:
            self._check_offered("kernel", kernel, self.scheme.kernels(target))
        self.sizes = self.scheme.sizes(variant)

    def _check_offered(self, kind: str, given: str, offered: Sequence[str]) -> None:
        if given not in offered:
            raise InputError(
                f"{self.scheme.name} has no {kind} named {excerpt(given)}; "
                f"it has {', '.join(offered)}"
            )

    @cached_property
    def files(self) -> dict[str, str]:
        """The source code, by file name."""
        return self.scheme.files(self.choice) | parts.common(self.choice.target)

    @cached_property
    def _library(self) -> Library:
        return catalogue.TARGETS[self.choice.target](self.files)

    def keygen(self, random: Random) -> tuple[bytes, bytes]:
        """A public and a secret key."""
        made = self._run_with_random("keygen", {}, random).buffers
        return made["pk"], made["sk"]

    def encaps(self, pk: bytes, random: Random) -> tuple[bytes, bytes]:
        """A ciphertext, and the secret that it shares."""
        pk = checked("pk", pk, self.sizes)
        self.scheme.check_public_key(pk)
        made = self._run_with_random("encaps", {"pk": pk}, random).buffers
        return made["ct"], made["ss"]

    def decaps(self, sk: bytes, ct: bytes) -> bytes:
        """The shared secret, or a pseudorandom one if the ciphertext is not genuine."""
        return self._run(OPERATIONS["decaps"], self._checked_for_decaps(sk, ct)).buffers["ss"]

    def decaps_trace(self, sk: bytes, ct: bytes) -> int | None:
        """The trace of a decapsulation, which must not show whether it rejects."""
        return self._run(OPERATIONS["decaps"], self._checked_for_decaps(sk, ct), observe=True).trace

    def _checked_for_decaps(self, sk: bytes, ct: bytes) -> dict[str, bytes]:
        given = {"sk": checked("sk", sk, self.sizes), "ct": checked("ct", ct, self.sizes)}
        self.scheme.check_secret_key(given["sk"], self.choice.variant)
        return given

    def exchange(self, seed: bytes) -> Exchange:
        """Run and measure all three operations, from a 48-byte seed of NIST's generator."""
        random = Drbg(seed)
        runs = {"keygen": self._run_with_random("keygen", {}, random, observe=True)}
        made = dict(runs["keygen"].buffers)
        runs["encaps"] = self._run_with_random("encaps", made, random, observe=True)
        made |= runs["encaps"].buffers
        for operation, call in ({"decaps": OPERATIONS["decaps"]} | self.scheme.extras()).items():
            given = made | {"ss": bytes(self.sizes.ss)} if operation == "decaps" else made
            runs[operation] = self._run(call, given | self.scheme.extra_buffers(), observe=True)
        if runs["decaps"].buffers["ss"] != made["ss"]:
            raise Fault(f"{self!r} decapsulated another secret than it encapsulated")
        return Exchange(
            **made,
            costs={name: self._with_shares(run.cost) for name, run in runs.items() if run.cost},
            traces={name: run.trace for name, run in runs.items() if run.trace is not None},
            draws={name: run.draws for name, run in runs.items()},
        )

    def _with_shares(self, cost: Measurement) -> Measurement:
        """Sum the cycles of the C functions into shares, which become the cost's stages."""
        shares = Counter[str]()
        for function, cycles in cost.functions.items():
            shares[self.scheme.part(function)] += int(cycles)
        kernel, stages = self.choice.kernel or DEFAULT, dict(shares.most_common())
        return replace(cost, kernel=kernel, ring=self.scheme.ring.key, stages={**stages})

    def _run_with_random(
        self, operation: str, given: Mapping[str, bytes], random: Random, observe: bool = False
    ) -> _CallResult:
        """Run an operation whose random bytes are drawn beforehand, onto a tape.

        The tape starts with the usual draws. If the C asks for another size, as when it draws a
        polynomial again, we insert that draw and run it anew. See native/kem/tape.c.
        """
        sizes = list(self.scheme.draws(operation, self.choice))
        used: list[bytes] = []
        while True:
            # A generator's state must advance by the draws that were used, and by no others.
            ahead = _copy_of(random)
            tape = used + [_draw(ahead, size) for size in sizes[len(used) :]]
            run = self._run(OPERATIONS[operation], given, observe, tape)
            count, wanted = np.frombuffer(run.buffers.pop("status"), "<u2").tolist()
            if ahead is not random:
                for size in sizes[len(used) : count]:
                    random(size)
            used = tape[:count]
            if not wanted:
                return replace(run, draws=sizes[:count])
            sizes.insert(count, wanted)

    def _run(
        self,
        call: Call,
        given: Mapping[str, bytes],
        observe: bool = False,
        tape: list[bytes] | None = None,
    ) -> _CallResult:
        data = {name: given.get(name) or bytes(getattr(self.sizes, name)) for name in call.buffers}
        calls = [call]
        if tape is not None:
            draws = (len(draw).to_bytes(2, "little") + draw for draw in [*tape, b""])
            data |= {"status": bytes(4), "tape": b"".join(draws)}
            calls = [_LOAD, call, _STATUS]
        buffers: dict[str, NDArray[Any]] = {k: np.frombuffer(v, np.uint8) for k, v in data.items()}
        library, at = self._library, calls.index(call)
        with _ONE_TAPE:
            if observe:
                seen = library.observe(calls, buffers)
            else:
                seen = Observed(library.run(calls, buffers), [], [])
        after = {name: seen.buffers[name].tobytes() for name in data if name != "tape"}
        cost = seen.costs[at] if seen.costs else None
        trace = seen.traces[at] if seen.traces else None
        return _CallResult(after, cost, trace, [])

    def __repr__(self) -> str:
        target, kernel, variant = self.choice.target, self.choice.kernel, self.choice.variant
        return f"{self.scheme.name} ({variant}) with {kernel or 'the default kernels'} on {target}"


def _copy_of(random: Random) -> Random:
    """Copy a generator with its state. A plain function, or a device, is returned as it is."""
    try:
        return deepcopy(random)
    except (TypeError, NotImplementedError):
        return random


def _draw(random: Random, size: int) -> bytes:
    drawn = random(size)
    if not isinstance(drawn, bytes | bytearray) or len(drawn) != size:
        raise InputError(f"asked for {size} random bytes, the generator gave {excerpt(drawn)}")
    return bytes(drawn)
