"""An exported folder builds and tests itself, without ringlab."""

import ctypes
import os
import re
import shlex
import shutil
import subprocess

import pytest

from ringlab import InputError, Kernel
from ringlab.kernels.catalogue import TARGETS
from ringlab.rings.samples import random_operands
from ringlab.targets.tools import CC

HOSTILE = {
    "CC": "false",
    "AR": "false",
    "AS": "false",
    "CFLAGS": "-march=nocona -flto -Dpolymul=oops",
    "CPPFLAGS": "-include missing.h",
    "ASFLAGS": "--nonsense",
    "LDFLAGS": "-lmissing",
}


def make(folder, *arguments, **environment):
    return subprocess.run(
        ["make", *arguments],
        cwd=folder,
        env=os.environ | {"MAKEFLAGS": ""} | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )


def made(folder, *arguments, **environment):
    done = make(folder, *arguments, **environment)
    assert done.returncode == 0, done.stderr
    return done


def symbols(folder, target):
    """What the library defines, and what it needs from elsewhere."""
    nm = "nm" if target == "host" else TARGETS[target].compiler.path().removesuffix("gcc") + "nm"
    listing = subprocess.check_output([nm, "-gP", "libpolymul.a"], cwd=folder, text=True)
    found = re.findall(r"^_?(\S+) ([A-Za-z])\b", listing, re.MULTILINE)
    defined = {name for name, kind in found if kind != "U"}
    return defined, {name for name, _ in found} - defined


def foreign(needed):
    runtime = r"memcpy|memset|_aeabi_\w+|_\w+[dst]i[234]|_cpu_model|GLOBAL_OFFSET_TABLE_"
    return {name for name in needed if not re.fullmatch(runtime, name)}


@pytest.fixture(scope="module", params=list(TARGETS))
def built(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "a folder's name"
    name = None if request.param == "avr" else "good-1536"
    Kernel.named("sntrup761", name, request.param, small=True).export(folder)
    return folder, request.param, made(folder, **HOSTILE)


@pytest.mark.slow
def test_bare_make_builds_a_library_that_stands_alone(built):
    folder, target, done = built
    assert done.stderr == ""
    defined, needed = symbols(folder, target)
    assert "polymul" in defined
    assert "main" not in defined
    assert not foreign(needed)
    assert make(folder, "-q").returncode == 0


@pytest.mark.slow
def test_make_check_passes_and_fails_on_a_broken_kernel(built, tmp_path):
    folder = shutil.copytree(built[0], tmp_path / "a copy")
    assert "The test vectors pass." in made(folder, "check", **HOSTILE).stdout
    # On the host, dispatch.c comes first, and renames the polymul of the path that it includes.
    source = min(path for path in folder.glob("*.c") if "void polymul(" in path.read_text())
    sound = source.read_text().replace("void polymul(", "void sound(")
    head = "void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b)"
    for damage in "c[POLYMUL_N - 1] ^= 1;", "__builtin_trap();":
        source.write_text(f"{sound}{head} {{ sound(c, a, b); {damage} }}\n")
        source.with_suffix(".o").unlink()
        made(folder)
        done = make(folder, "check")
        assert done.returncode != 0
        assert "pass." not in done.stdout


@pytest.mark.slow
def test_the_host_library_gives_sages_product(tmp_path):
    kernel = Kernel.named("4591, x^64-x-1")
    kernel.export(tmp_path)
    made(tmp_path)
    link = [CC.path(), "-shared", "polymul.o", "libpolymul.a", "-o", "polymul.so"]
    subprocess.run(link, cwd=tmp_path, check=True)
    a, b = (rows[0].tolist() for rows in random_operands(kernel.ring, False, 1, seed=5))
    space = (ctypes.c_int16 * 256)()
    start = -ctypes.addressof(space) % 32 // 2
    space[start + 64 : start + 192] = a + b
    buffers = (ctypes.byref(space, 2 * (start + 64 * i)) for i in range(3))
    ctypes.CDLL(str(tmp_path / "polymul.so")).polymul(*buffers)
    ring = kernel.ring.sage()
    assert ring(space[start : start + 64]) == ring(a) * ring(b)


@pytest.mark.slow
def test_a_compiler_that_protects_the_stack_by_default_adds_no_symbols(tmp_path):
    Kernel.named("17, x^8+1").export(tmp_path)
    hardened = f"POLYMUL_CC={shlex.quote(CC.path())} -fstack-protector-all"
    made(tmp_path, hardened)
    assert not foreign(symbols(tmp_path, "host")[1])
    made(tmp_path, "-B", hardened, "POLYMUL_ALONE=")
    assert any("stack_chk" in name for name in foreign(symbols(tmp_path, "host")[1]))


@pytest.mark.slow
def test_force_replaces_another_kernel_and_keeps_the_users_files(tmp_path):
    Kernel.named("17, x^8+1").export(tmp_path)
    made(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    new = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True)
    for name in new.files:
        if name.endswith(".S"):
            (tmp_path / name).with_suffix(".c").write_text("#error left by another export\n")
    for path in tmp_path.glob("*.[oa]"):
        os.utime(path, (2**32, 2**32))
    new.export(tmp_path, force=True)
    made(tmp_path, "check")
    assert "#define POLYMUL_Q 4591" in (tmp_path / "polymul.h").read_text()
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.slow
def test_nothing_is_overwritten_unasked(tmp_path):
    kernel, mine = Kernel.named("17, x^8+1"), tmp_path / "Makefile"
    mine.write_text("mine")
    with pytest.raises(InputError, match="--force"):
        kernel.export(tmp_path)
    with pytest.raises(InputError, match="not a folder"):
        kernel.export(mine, force=True)
    with pytest.raises(InputError, match="cannot write"):
        kernel.export(mine / "below")
    assert list(tmp_path.iterdir()) == [mine]
    assert mine.read_text() == "mine"


@pytest.mark.slow
def test_force_does_not_write_through_a_link(tmp_path):
    mine, folder = tmp_path / "mine.h", tmp_path / "out"
    mine.write_text("mine")
    folder.mkdir()
    (folder / "polymul.h").symlink_to(mine)
    Kernel.named("17, x^8+1").export(folder, force=True)
    assert mine.read_text() == "mine"
    assert "POLYMUL_Q 17" in (folder / "polymul.h").read_text()
