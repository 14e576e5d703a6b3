"""Neon's moves, constants and permutations."""

from functools import partial

from ringlab.instructions.aarch64.machine import TABLE, AArch64, Source
from ringlab.instructions.aarch64.operands import Register
from ringlab.instructions.lanes import interleaved, repeated, reversed_lanes
from ringlab.instructions.stops import Unknown, known
from ringlab.symbolic.words import Word


@TABLE.define("mov.v", "umov.v")
def _move(m: AArch64, d: Register, x: Register) -> None:
    word = m.read(x)
    m.write(d, word.part(0, min(word.bits, d.bits)).extended(d.bits))


@TABLE.define("fmov.v")
def _move_floating(m: AArch64, d: Register, x: Register | int) -> None:
    if isinstance(x, int):
        raise Unknown("has a floating-point constant")
    if 16 in (d.bits, x.bits):
        raise Unknown("moves a half-precision number, which the Cortex-A72 cannot")
    _move(m, d, x)


@TABLE.define("fneg.v")
def _flip_signs(m: AArch64, d: Register, x: Register) -> None:
    """It changes only the top bit of each lane, and so Clang makes constants with it."""
    if d.lane == 16:
        raise Unknown("negates a half-precision number, which the Cortex-A72 cannot")
    m.write(d, m.read(x) ^ repeated(Word.of(1 << d.lane - 1, d.lane), d.bits))


TABLE["smov.v"] = lambda m, d, x: m.put(d, m.read(x).signed)


@TABLE.define("dup.v", "movi.v")
def _repeat(m: AArch64, d: Register, x: Source) -> None:
    m.write(d, repeated(m.source(x, d.lane).part(0, d.lane), d.bits))


TABLE["mvni.v"] = lambda m, d, x: m.write(d, repeated(~m.source(x, d.lane), d.bits))


@TABLE.define("ext.v")
def _window(m: AArch64, d: Register, low: Register, high: Register, start: int) -> None:
    m.write(d, Word.join([m.read(low), m.read(high)]).part(8 * start, d.bits))


def _permute(m: AArch64, d: Register, x: Register, y: Register, *, kind: str, half: int) -> None:
    u, v = m.read(x).lanes(d.lane), m.read(y).lanes(d.lane)
    if kind == "zip":
        own = slice(half * len(u) // 2, (half + 1) * len(u) // 2)
    else:
        own = slice(half, None, 2)
    m.write(d, Word.join(u[own] + v[own]) if kind == "uzp" else interleaved(u[own], v[own]))


def _reverse(m: AArch64, d: Register, x: Register, *, within: int) -> None:
    m.write(d, Word.join([reversed_lanes(group, d.lane) for group in m.read(x).lanes(within)]))


for _kind in "zip", "uzp", "trn":
    for _half in 0, 1:
        TABLE[f"{_kind}{_half + 1}.v"] = partial(_permute, kind=_kind, half=_half)
for _within in 16, 32, 64:
    TABLE[f"rev{_within}.v"] = partial(_reverse, within=_within)


def _look_up(m: AArch64, d: Register, tables: list[Register], x: Register, *, keeps: bool) -> None:
    table = [byte for one in tables for byte in m.read(one).lanes(8)]
    places = [known(byte.unsigned, "an index") for byte in m.read(x).lanes(8)]
    others = (m.read(d) if keeps else Word.of(0, d.bits)).lanes(8)
    pairs = zip(places, others, strict=True)
    m.write(d, Word.join([table[place] if place < len(table) else other for place, other in pairs]))


TABLE["tbl.v"], TABLE["tbx.v"] = partial(_look_up, keeps=False), partial(_look_up, keeps=True)
