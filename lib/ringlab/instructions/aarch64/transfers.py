"""AArch64's loads and stores, of general and of vector registers."""

from functools import partial

from ringlab.instructions.aarch64.machine import TABLE, AArch64
from ringlab.instructions.aarch64.operands import Address, Register
from ringlab.instructions.lanes import interleaved, repeated
from ringlab.instructions.stops import Unknown
from ringlab.symbolic.words import Word


def _load(m: AArch64, d: Register, at: Address | int, *, bits: int, signed: bool) -> None:
    """Load `bits` bits, or a whole register if that is 0. An `int` is the address of a literal."""
    address = at if isinstance(at, int) else m.resolve(at, [d])
    m.write(d, m.memory.load(address, bits or d.bits).extended(d.bits, signed))


def _store(m: AArch64, x: Register, at: Address, *, bits: int) -> None:
    m.memory.store(m.resolve(at, [x]), m.read(x).part(0, bits or x.bits))


for _unscaled in "", "u":
    for _size, _bits in ("", 0), ("b", 8), ("h", 16):
        TABLE[f"ld{_unscaled}r{_size}"] = partial(_load, bits=_bits, signed=False)
        TABLE[f"st{_unscaled}r{_size}"] = partial(_store, bits=_bits)
    for _size, _bits in ("b", 8), ("h", 16), ("w", 32):
        TABLE[f"ld{_unscaled}rs{_size}"] = partial(_load, bits=_bits, signed=True)


@TABLE.define("ldp", "ldnp")
def _load_pair(m: AArch64, low: Register, high: Register, at: Address, *, bits: int = 0) -> None:
    if low.name == high.name:
        raise Unknown("loads one register twice, which is unpredictable")
    address, bits = m.resolve(at, [low, high]), bits or low.bits
    for i, d in enumerate([low, high]):
        m.write(d, m.memory.load(address + i * bits // 8, bits).extended(d.bits, signed=True))


TABLE["ldpsw"] = partial(_load_pair, bits=32)


@TABLE.define("stp", "stnp")
def _store_pair(m: AArch64, low: Register, high: Register, at: Address) -> None:
    address = m.resolve(at, [low, high])
    m.memory.store(address, m.read(low))
    m.memory.store(address + low.bits // 8, m.read(high))


@TABLE.define("ld1")
def _load_vectors(m: AArch64, registers: list[Register], at: Address) -> None:
    address = m.resolve(at, [])
    for i, d in enumerate(registers):
        m.write(d, m.memory.load(address + i * d.bits // 8, d.bits))


@TABLE.define("st1")
def _store_vectors(m: AArch64, registers: list[Register], at: Address) -> None:
    address = m.resolve(at, [])
    for i, x in enumerate(registers):
        m.memory.store(address + i * x.bits // 8, m.read(x))


@TABLE.define("ld2", "ld3", "ld4")
def _load_interleaved(m: AArch64, registers: list[Register], at: Address) -> None:
    count, first = len(registers), registers[0]
    lanes = m.memory.load(m.resolve(at, []), count * first.bits).lanes(first.lane)
    for i, d in enumerate(registers):
        m.write(d, Word.join(lanes[i::count]))


@TABLE.define("st2", "st3", "st4")
def _store_interleaved(m: AArch64, registers: list[Register], at: Address) -> None:
    m.memory.store(m.resolve(at, []), interleaved(*(m.read(x).lanes(x.lane) for x in registers)))


@TABLE.define("ld1r", "ld2r", "ld3r", "ld4r")
def _load_repeated(m: AArch64, registers: list[Register], at: Address) -> None:
    address = m.resolve(at, [])
    for i, d in enumerate(registers):
        m.write(d, repeated(m.memory.load(address + i * d.lane // 8, d.lane), d.bits))


@TABLE.define("prfm", "prfum")
def _prefetch(m: AArch64, at: Address | int) -> None:
    if isinstance(at, Address):
        m.resolve(at, [])
