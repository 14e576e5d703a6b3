"""The Cortex-A72 meter's own decoder against capstone's disassembly, on random encodings."""

import random
import re
from collections import Counter

import capstone
import cffi
import pytest

from ringlab.targets import cache
from ringlab.targets.tools import CC

PIPES = ["B", "I0", "I1", "M", "F0", "F1", "L", "S", "I", "F"]
# The model's table by mnemonic: pipe, busy, latency, forward; then the same for the Q form.
VECTOR = {
    "[su]q(add|sub|abs|neg)|add|sub|addp|[su](add|sub)[lw]2?|[su]r?h(add|sub)|[su]abdl?2?"
    "|r?(add|sub)hn2?|and|bic|or[rn]|eor|mvni?|movi|bsl|bi[tf]|cm\\w+|[su]m(in|ax)p?|abs|neg"
    "|ext|trn[12]|zip[12]|uzp[12]|xtn2?|rev\\d+|cnt|cl[sz]|[su]addlp": ["F 1 3 0"],
    "p?mul|ml[as]|sqr?dmulh": ["F0 1 4 1", "F0 2 5 2"],
    "[sup]mull2?|[su]ml[as]l2?": ["F0 1 4 1"],
    "sqdm(ul|la|ls)l2?": ["F0 1 4 2"],
    "[su]shr|shl|shrn2?|[su]?shll2?": ["F1 1 3 0"],
    "[su]rshr|rshrn2?|[su]qr?shru?n2?|[su]qxtu?n2?|sqshlu": ["F1 1 4 0"],
    "[su]r?sra|[su]adalp|[su]abal?2?": ["F1 1 4 1"],
    "[su]r?shl|[su]qrshl|s[lr]i": ["F1 1 3 0", "F1 2 4 0"],
    "addv|[su]addlv|[su]m(in|ax)v": ["F1 2 7 0"],
}
KEEPS_DESTINATION = (
    r"\w*ml[as]l?2?|\w*sra|\w*adalp|[su]aba\w*|s[lr]i|bsl|bi[tf]|\w*n2|movk|bf(i|xil|c)|tbx"
)
INTEGER = (
    "(add|sub|and|bic|neg|adc|sbc)s?|or[rn]|eo[rn]|mvn|mov[nzk]?|adrp?|[la]sr|lsl|ror|extr|rbit"
    "|[su]bf(x|iz)|bf(i|xil)|cs(el|inc|inv|neg)|[su]div|[su]?m(add|sub|ul)[lh]?|rev\\d*|cl[sz]"
)
MEMORY = "(ld|st)(u?r(s?[bhw])?|n?p|psw|[1-4]r?)"


@pytest.fixture(scope="module")
def decode():
    names = "a64.c", "a64_memory.c", "a64_vector.c", "a64.h", "timing.h"
    sources = cache.native(*(f"cortex-a72/meter/{name}" for name in names))
    declared = re.findall(
        r"^(?:struct|enum) (?:\w+ )?\{.*?\};", sources["timing.h"] + sources["a64.h"], re.M | re.S
    )
    ffi = cffi.FFI()
    ffi.cdef("\n".join([*declared, "struct a64 a64_decode(uint32_t);"]))
    return ffi.dlopen(str(cache.build(CC, ["-O1", "-fPIC", "-shared"], sources, ".so"))).a64_decode


def samples(groups, count):
    """Valid encodings, with bits 25 to 28 among these."""
    rng, decoder = random.Random(1), capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    for _ in range(count):
        word = rng.getrandbits(32) & ~(15 << 25) | rng.choice(groups) << 25
        # Instructions with one operand have mostly zeros where others name a second.
        word &= ~(rng.choice([0, 0, 15, 31]) << rng.choice([16, 17]))
        for _, _, name, operands in decoder.disasm_lite(word.to_bytes(4, "little"), 0):
            yield word, name, operands


def registers(text):
    """Numbered as in a64.h. The zero register is 0."""
    found = re.findall(r"(?<![.\w#])(?:([wxvbhsdq])(\d+)|w?(sp)|[wx]zr)\b", text)
    return [int(n) + (1 if kind in "wx" else 33) if n else 32 * bool(sp) for kind, n, sp in found]


def flow(a):
    """The architectural registers that an instruction reads and writes."""
    uops = [a.uops[i] for i in range(a.count)]
    reads = {r for u in uops for r in [*getattr(u, "in"), u.accumulator]}
    return [{r for r in found if 0 < r < 65} for found in (reads, {r for u in uops for r in u.out})]


def check_flow(a, name, operands):
    first, *others = registers(operands)
    keeps = re.fullmatch(KEEPS_DESTINATION, name) and name != "trn2"
    keeps = keeps or (name in ("orr", "bic") and operands[0] == "v" and not others)
    assert flow(a) == [{*others, first if keeps else 0} - {0}, {first} - {0}], (name, operands)


@pytest.mark.slow
def test_vector_instructions(decode):
    seen = Counter()
    for word, name, operands in samples([7, 7, 15], 150_000):
        for pattern, forms in VECTOR.items():
            if re.fullmatch(pattern, name):
                a, q = decode(word), bool(re.match(r"v\d+\.(16b|8h|4s|2d|1q)", operands))
                t, narrows = a.uops[0].timing, name.endswith("n2") and name != "trn2"
                found = f"{PIPES[t.pipe]} {t.busy} {t.latency} {t.forward}"
                assert (a.count, found) == (1, forms[-q]), (name, operands)
                assert a.uops[0].slots == 1 + (q and not narrows), (name, operands)
                check_flow(a, name, operands)
                seen[name] += 1
    assert len(seen) > 150


def test_integer_instructions(decode):
    seen = Counter()
    for word, name, operands in samples([5, 8, 9, 13], 30_000):
        if re.fullmatch(INTEGER, name):
            a = decode(word)
            shifted = re.search(r" [wx]\w+, ([la]s[lr]|ror|[su]xt[bhw])|xtx #", operands)
            slow = shifted or re.search("^bf|div|m(add|sub|ul)", name)
            if not re.search(r"xtx$|^w.*xtw$|#0$", operands):
                assert PIPES[a.uops[0].timing.pipe] == ("M" if slow else "I"), (name, operands)
            check_flow(a, name, operands)
            seen[name] += 1
    assert len(seen) > 40


@pytest.mark.slow
def test_loads_and_stores(decode):
    seen = Counter()
    for word, name, operands in samples([4, 6, 12, 14], 60_000):
        parts = re.fullmatch(r"(.*), \[(.*?)\](.*)", operands)
        if re.fullmatch(MEMORY, name) and parts:
            a, (values, inside, after) = decode(word), parts.groups()
            moved, base = set(registers(values)) - {0}, registers(inside)[0]
            loads, lane = name[:2] == "ld", values.endswith("]")
            reads = {*registers(inside + after), *(moved if lane or not loads else ())} - {0}
            writes = (moved if loads else set()) | ({base} if after else set())
            assert flow(a) == [reads, writes], (name, operands)
            if name[2].isdigit() and "#" in after:
                assert a.bytes == int(after.split("#")[1], 0), (name, operands)
            if a.sp_relative:
                offset, change = (
                    int([*t.split("#"), "0"][1], 0) for t in (inside, inside + after.strip("!"))
                )
                assert (a.sp_offset - offset) % 2**64 == 0, (name, operands)
                assert a.sp_effect != 1 or (a.sp_change - change) % 2**64 == 0, (name, operands)
            seen[name] += 1
    assert len(seen) > 30
