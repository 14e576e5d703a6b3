"""A kernel as a folder that builds and tests itself."""

import os
import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ringlab import folders
from ringlab.arithmetic.modular import Ints
from ringlab.compiler.machines.c_tables import table
from ringlab.errors import InputError
from ringlab.kernels import rehearsal
from ringlab.kernels.catalogue import TARGETS
from ringlab.rings.samples import extreme_operands, matrix_operands, random_operands
from ringlab.strategies.product_form import ProductForm
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native, units
from ringlab.targets.library import Standalone


def _products(strategy: Strategy | ProductForm) -> tuple[Ints, Ints, Ints]:
    ring, workload = strategy.ring, isinstance(strategy, Strategy) and strategy.workload
    samples = random_operands(ring, workload, 2), extreme_operands(ring, workload)
    a, b = (np.vstack([x[:2], y[:2]]) for x, y in zip(*samples, strict=True))
    dense = b
    if isinstance(strategy, ProductForm):
        forms = list(map(strategy.sample, range(len(a))))
        b, dense = (
            np.array([np.vstack(f) for f in forms]),
            np.array(list(map(strategy.expand, forms))),
        )
    return a, b, np.array(list(map(ring.multiply, a, dense)))


def _matrix_products(strategy: Strategy) -> tuple[Ints, Ints, Ints]:
    a, b = map(np.array, zip(*matrix_operands(strategy.ring, strategy.workload), strict=True))
    return a, b, np.array(list(map(strategy.ring.times_vector, a, b)))


def vectors(head: str, tables: Mapping[str, Ints], target: str, kind: str = "polymul_t") -> str:
    """test/vectors.h. Each table has one row for each test."""
    qualifier = TARGETS[target].standalone.table
    texts = [table(kind, f"vectors_{n}", x.ravel().tolist(), qualifier) for n, x in tables.items()]
    return "\n".join([f"/* {head} */", f"#define VECTORS {len(tables['a'])}", *texts, ""])


def _command(name: str, found: str | None) -> str:
    """The bare name, unless only ringlab's own environment has the program."""
    return name if found is None or shutil.which(name) else shlex.quote(found).replace("$", "$$")


def _object(unit: str) -> str:
    return f"{Path(unit).stem}.o"


def _check(how: Standalone) -> str:
    """The rule for `make check`."""
    sources = "test/check.c" + (f" test/{Path(how.start).name}" if how.start else "")
    emulator = f"{_command(how.emulator.command, how.emulator.find())} " if how.emulator else ""
    return f"""\
check: libpolymul.a {sources} test/vectors.h
\t$(POLYMUL_CC) $(POLYMUL_FLAGS) -I. {sources} libpolymul.a {how.link} -o test/check
\t{emulator}{how.run.format(program="test/check")}
\t@echo "The test vectors pass."
"""


def _makefile(target: str, files: Mapping[str, str]) -> str:
    library = TARGETS[target]
    compiler = library.compiler
    cross = "" if library.timed else compiler.command.removesuffix("gcc")
    found = compiler.find()
    archiver = found and shutil.which(f"{cross}ar", path=os.path.dirname(found))
    objects = " ".join(map(_object, units(files)))
    included = " ".join(name for name in sorted(files) if name not in units(files))
    # No pattern rules: they would prefer a stale x.c, left by another export, to this one's x.S.
    sources = "\n".join(f"{_object(unit)}: {unit}" for unit in units(files))
    return f"""\
# `make` builds libpolymul.a for {target}, and `make check` runs it on the test vectors.
# The variables have names of their own, so that an environment's CC and CFLAGS do not leak in.
POLYMUL_CC ?= {_command(compiler.command, found)}
POLYMUL_AR ?= {_command(f"{cross}ar", archiver)}
POLYMUL_FLAGS ?= {" ".join(library.flags)} -Wall -Wextra
# Some compilers add calls into the C library by default.
POLYMUL_ALONE = -fno-stack-protector -U_FORTIFY_SOURCE

libpolymul.a: {objects}
\trm -f $@
\t$(POLYMUL_AR) rcs $@ $^

{sources}
{objects}: {included} Makefile
\t$(POLYMUL_CC) $(POLYMUL_FLAGS) $(POLYMUL_ALONE) -c $(filter %.c %.S,$^) -o $@

{_check(library.standalone)}
clean:
\trm -f libpolymul.a {objects} test/check

.PHONY: check clean
.SUFFIXES:
"""


def scaffold(target: str, files: Mapping[str, str], check: str, vectors: str) -> dict[str, str]:
    """A Makefile for these sources, and this program of native/ to run on the test vectors."""
    [program] = native(check).values()
    test = {"check.c": program, "vectors.h": vectors}
    if start := TARGETS[target].standalone.start:
        test |= native(start)
    return {"Makefile": _makefile(target, files)} | {f"test/{n}": text for n, text in test.items()}


def extras(
    strategy: Strategy | ProductForm, target: str, files: Mapping[str, str]
) -> dict[str, str]:
    """What an exported folder holds beside the sources."""
    if isinstance(strategy, Strategy) and strategy.workload.is_matrix:
        head = "A random and an extreme matrix a times a vector b, and c by the definition."
        check, tables = "portable/check_matrix.c", _matrix_products(strategy)
    else:
        head = "Two random and two extreme products c = a * b by the definition, row after row."
        check, tables = "portable/check.c", _products(strategy)
    named = dict(zip("abc", tables, strict=True))
    return scaffold(target, files, check, vectors(head, named, target))


def write(folder: Path, target: str, files: Mapping[str, str], force: bool) -> list[Path]:
    """Write the files if they pass their own check, and remove what was built from earlier ones."""
    rehearsal.library(target, files)
    written = folders.write(folder, files, force)
    try:
        # Another kernel's objects could pass for new ones, where `make` compares whole seconds.
        for name in "libpolymul.a", *map(_object, units(files)):
            (folder / name).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return written
