"""Thumb's loads and stores, and its moves to and from the FPU's registers."""

from collections.abc import Sequence
from functools import partial

from ringlab.instructions.stops import Stop, Unknown, public
from ringlab.instructions.thumb.machine import TABLE, Thumb
from ringlab.instructions.thumb.operands import Address
from ringlab.symbolic.words import Word


def _singles(registers: Sequence[str]) -> list[str]:
    """The names of these registers, with each d register replaced by its two s registers."""
    singles: list[str] = []
    for name in registers:
        if name[0] == "d":
            low = 2 * int(name[1:])
            singles += [f"s{low}", f"s{low + 1}"]
        else:
            singles.append(name)
    return singles


def _resolve(m: Thumb, at: Address, registers: Sequence[str], alignment: int = 1) -> int:
    """The address of an access to these registers. This also does the base's write-back."""
    m.unconditional("address")
    base = m.address + 4 & ~3 if at.base == "pc" else public(m.read(at.base).unsigned, "address")
    moved = (base + public(m.read(at.offset).unsigned, "address")) % 2**32
    if at.updates:
        if at.base in registers:
            raise Unknown("moves a base register that it also transfers, which is unpredictable")
        m.put(at.base, moved)
    address = base if at.after else moved
    if address % alignment:
        raise Stop("makes a misaligned access, on which the processor faults")
    return address


def _load_words(m: Thumb, registers: Sequence[str], address: int) -> None:
    for i, register in enumerate(registers):
        word = m.memory.load(address + 4 * i, 32)
        if register == "pc":
            m.exchange(word)
        else:
            m.write(register, word)


def _store_words(m: Thumb, registers: Sequence[str], address: int) -> None:
    for i, register in enumerate(registers):
        m.memory.store(address + 4 * i, m.read(register))


def _load(m: Thumb, d: str, at: Address, *, bits: int, signed: bool) -> None:
    m.write(d, m.memory.load(_resolve(m, at, [d]), bits).extended(32, signed))


def _store(m: Thumb, x: str, at: Address, *, bits: int) -> None:
    m.memory.store(_resolve(m, at, [x]), m.read(x).part(0, bits))


for _size, _bits in ("b", 8), ("h", 16):
    TABLE[f"ldr{_size}"] = partial(_load, bits=_bits, signed=False)
    TABLE[f"ldrs{_size}"] = partial(_load, bits=_bits, signed=True)
    TABLE[f"str{_size}"] = partial(_store, bits=_bits)
TABLE["str"] = partial(_store, bits=32)


@TABLE.define("ldr")
def _load_word(m: Thumb, d: str, at: Address) -> None:
    _load_words(m, [d], _resolve(m, at, [d], 4 if d == "pc" else 1))


@TABLE.define("ldrd")
def _load_pair(m: Thumb, low: str, high: str, at: Address) -> None:
    if low == high or (at.base == "pc" and m.address % 4):
        raise Unknown("loads a pair of registers that is unpredictable")
    _load_words(m, [low, high], _resolve(m, at, [low, high], 4))


@TABLE.define("strd")
def _store_pair(m: Thumb, low: str, high: str, at: Address) -> None:
    _store_words(m, [low, high], _resolve(m, at, [low, high], 4))


@TABLE.define("vldr")
def _load_floating(m: Thumb, d: str, at: Address) -> None:
    _load_words(m, _singles([d]), _resolve(m, at, [], 4))


@TABLE.define("vstr")
def _store_floating(m: Thumb, x: str, at: Address) -> None:
    _store_words(m, _singles([x]), _resolve(m, at, [], 4))


def _several(m: Thumb, base: str | Address, listed: list[str], *, load: bool, down: bool) -> None:
    registers, at = _singles(listed), Address(base) if isinstance(base, str) else base
    if at.base == "pc" or "sp" in registers:
        raise Unknown("has a list of registers, or a base, that is unpredictable")
    size = 4 * len(registers)
    at = Address(at.base, -size if down else size, at.updates, after=not down)
    transfer = _load_words if load else _store_words
    transfer(m, registers, _resolve(m, at, registers, 4))


def _on_stack(m: Thumb, listed: list[str], *, load: bool) -> None:
    _several(m, Address("sp", updates=True), listed, load=load, down=not load)


for _stem, _stacking, _loads in ("ldm", "pop", True), ("stm", "push", False):
    TABLE[_stem] = TABLE[f"v{_stem}ia"] = partial(_several, load=_loads, down=False)
    TABLE[f"{_stem}db"] = TABLE[f"v{_stem}db"] = partial(_several, load=_loads, down=True)
    TABLE[_stacking] = TABLE[f"v{_stacking}"] = partial(_on_stack, load=_loads)


@TABLE.define("vmov", "vmov.f32")
def _move_floating(m: Thumb, *operands: str | int) -> None:
    """Copy the second half of the words that the operands name into the first half."""
    registers = _singles([one for one in operands if isinstance(one, str)])
    half = len(registers) // 2
    if len(registers) not in (2, 4) or len(set(registers[:half])) < half:
        raise Unknown("has a form that is not in the table of instructions")
    words: list[Word] = [m.read(register) for register in registers[half:]]
    for register, word in zip(registers[:half], words, strict=True):
        m.write(register, word)


@TABLE.define("pld")
def _prefetch(m: Thumb, at: Address) -> None:
    _resolve(m, at, [])
