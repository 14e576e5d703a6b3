"""The meter's own decoder against capstone's disassembly, on real code."""

import re
from itertools import pairwise

import capstone
import cffi
import pytest
from elftools.elf.elffile import ELFFile

from ringlab.targets import cache
from ringlab.targets.elf import Elf
from ringlab.targets.tools import CC
from support.foreign import program

NAMES = "r0 r1 r2 r3 r4 r5 r6 r7 r8 sb sl fp ip sp lr pc"
NUMBERS = {name: n for n, name in enumerate(NAMES.split())}
SP, LR, PC = 1 << 13, 1 << 14, 1 << 15
NO_ACCESS, LOAD, STORE, BLOCK_LOAD, BLOCK_STORE = range(5)
CONDITIONS = "eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"


def registers(text):
    return sum({1 << NUMBERS[word] for word in re.findall(r"\w+", text) if word in NUMBERS})


def immediate(text):
    found = re.search(r"#(-?\w+)", text)
    return int(found[1], 0) if found else 0


def read_block(name, operands):
    load, listed = name.removeprefix("v").startswith(("ld", "pop")), operands.split("{")[1]
    base = "sp!" if name.endswith(("push", "pop")) else operands.split(",")[0]
    size = sum(8 if word[0] == "d" else 4 for word in re.findall(r"\w+", listed))
    step = -size if name.endswith(("db", "push")) else size
    fields = {"access": BLOCK_LOAD if load else BLOCK_STORE, "addressing": registers(base)}
    return fields, registers(listed) * load, min(step, 0), step if "!" in base else None


def read_indexed(name, operands):
    values, inside, after = re.fullmatch(r"(.*)\[(.*)\](.*)", operands).groups()
    load, table = "st" not in name[:3], name in ("tbb", "tbh")
    block = name in ("ldrd", "strd", "vldr", "vstr")
    fields = {
        "access": (LOAD if load else STORE) + 2 * block,
        "addressing": registers(inside),
        "register_offset": bool(registers(inside.partition(",")[2])),
    }
    # Only a single load can pipeline, so what the others load does not matter.
    loaded = PC if table else registers(values) * (load and not block)
    return fields, loaded, immediate(inside), immediate(inside + after) if after else None


def floating(name):
    """A member of `enum floating`."""
    kinds = "v(n?mul|add|sub|abs|neg|cmp|cvt).*", "v(n?ml|fn?m)[as].*", "v(div|sqrt).*"
    return next((n for n, kind in enumerate(kinds, 1) if re.fullmatch(kind, name)), 0)


def read_other(name, operands):
    words = operands.split(", ")
    core = [word for word in words if word in NUMBERS]
    if re.fullmatch(rf"b|bl|cbn?z|b({CONDITIONS})", name):
        calls = name == "bl"
        return {
            "direct": True,
            "target": immediate(operands),
            "calls": calls,
            "written": LR * calls,
        }
    if name in ("bx", "blx") or words[0] == "pc":
        calls = name == "blx"
        returns = not calls and words[-1] == "lr"
        return {"indirect": True, "calls": calls, "returns": returns, "written": LR * calls}
    two = name == "vmov" and len(core) == 2
    results = 2 if two or re.match("[su]m(ull|lal|lsld|aal)", name) else 1
    written = (
        0 if name in ("cmp", "cmn", "tst", "teq", "pld") else registers(" ".join(words[:results]))
    )
    moves = written == SP and name[:3] in ("add", "sub") and set(core) == {"sp"} and "#" in operands
    return {
        "written": written * (words[0] in NUMBERS),
        "moves_two": two,
        "is_it": bool(re.fullmatch("it[te]*", name)),
        "floating": floating(name),
        "divides": name in ("sdiv", "udiv"),
        "sp_change": immediate(operands) * (1 if name[:3] == "add" else -1) * moves,
        "sp_lost": written == SP and not moves,
    }


def read(name, operands):
    """The fields of `struct thumb`, from an instruction's text."""
    name = name.split(".")[0]
    flags = "register_offset moves_two is_it divides direct indirect calls returns sp_lost"
    fields = dict.fromkeys([*flags.split(), "access", "loaded", "written", "sp_change"], 0)
    if name == "pld" or not ("{" in operands or "[" in operands):
        return fields | read_other(name, operands)
    found, loaded, offset, step = (read_block if "{" in operands else read_indexed)(name, operands)
    base = (
        SP
        if name.endswith(("push", "pop"))
        else registers(re.search(r"\[\w+|^\w+!?, \{", operands)[0])
    )
    on_stack = base == SP and not found.get("register_offset")
    fields |= found | {"loaded": loaded, "sp_relative": on_stack, "sp_lost": bool(loaded & SP)}
    fields |= {"indirect": bool(loaded & PC), "returns": bool(loaded & PC) and on_stack}
    fields |= {"written": base, "sp_change": step * on_stack} if step is not None else {}
    return fields | ({"sp_offset": offset} if on_stack else {})


def instructions(path):
    """(address, bytes) for all the code. The symbols $t and $d mark code and data."""
    elf = Elf(path)
    with path.open("rb") as stream:
        symbols = ELFFile(stream).get_section_by_name(".symtab").iter_symbols()
        marks = sorted((s["st_value"], s.name) for s in symbols if s.name in ("$t", "$d"))
    for (address, kind), (end, _) in pairwise(marks):
        while kind == "$t" and address < end and (code := elf.bytes_at(address, 4)):
            size = 4 if code[1] >= 0xE8 else 2
            yield address, code[:size]
            address += size


@pytest.fixture(scope="module")
def decode():
    files = cache.native("cortex-m4/meter/thumb.c", "cortex-m4/meter/thumb.h")
    ffi = cffi.FFI()
    ffi.cdef(re.sub("(?m)^#.*", "", files["thumb.h"]))
    library = ffi.dlopen(str(cache.build(CC, ["-shared", "-fPIC"], files, ".so")))
    yield library.thumb_decode
    ffi.dlclose(library)


@pytest.mark.slow
def test_the_decoder_agrees_with_capstone(decode):
    sample = {
        code: address
        for level in ("-O0", "-O2", "-Os")
        for address, code in instructions(program("instructions.c", level, "-DNEWLIB", "-lm"))
    }
    disassembler = capstone.Cs(
        capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
    )
    names, wrong = set(), []
    for code, address in sample.items():
        [(_, size, name, operands)] = disassembler.disasm_lite(code, address)
        ours = decode(address, *(int.from_bytes(code[i : i + 2], "little") for i in (0, 2)))
        expected = read(name, operands) | {"size": size}
        if differing := {k: v for k, v in expected.items() if getattr(ours, k) != v}:
            wrong.append((name, operands, differing))
        names.add(name.split(".")[0])
    assert wrong == []
    assert len(sample) > 10000
    assert {"smlald", "vfma", "vpush", "tbb", "ldrex", "sdiv", "ite", "umaal"} <= names
