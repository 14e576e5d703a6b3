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
from ringlab.kernels import trial_build
from ringlab.kernels.catalogue import TARGETS
from ringlab.kernels.provenance import Provenance, licensed
from ringlab.kernels.renaming import checked_prefix, file_names, renamed
from ringlab.rings.samples import extreme_operands, matrix_operands, random_operands
from ringlab.strategies import tree
from ringlab.strategies.product_form import ProductForm
from ringlab.strategies.strategy import Strategy
from ringlab.targets.cache import native, units
from ringlab.targets.library import Standalone


def _products(strategy: Strategy | ProductForm) -> tuple[Ints, Ints, Ints]:
    """The test vectors a, b and c = a·b, with one row for each test."""
    ring = strategy.ring
    workload = strategy.workload if isinstance(strategy, Strategy) else False
    samples = random_operands(ring, workload, 2), extreme_operands(ring, workload)
    a, b = (np.vstack([x[:2], y[:2]]) for x, y in zip(*samples, strict=True))
    dense = b
    if isinstance(strategy, ProductForm):
        forms = list(map(strategy.sample, range(len(a))))
        b = np.array([np.vstack(form) for form in forms])
        dense = np.array(list(map(strategy.expand, forms)))
    return a, b, np.array(list(map(ring.multiply, a, dense)))


def _matrix_products(strategy: Strategy) -> tuple[Ints, Ints, Ints]:
    a, b = map(np.array, zip(*matrix_operands(strategy.ring, strategy.workload), strict=True))
    c = np.array(list(map(strategy.ring.times_vector, a, b)))
    given = {"a": a, "b": b}
    for side in strategy.workload.transformed:
        [values] = tree.forward(strategy.tree, side, given[side].reshape(-1, strategy.ring.n).T)
        given[side] = strategy.ring.representatives(values.T).reshape(given[side].shape)
    return given["a"], given["b"], c


def vectors(head: str, tables: Mapping[str, Ints], target: str, kind: str = "polymul_t") -> str:
    """The text of test/vectors.h. Each table has one row for each test."""
    qualifier = TARGETS[target].standalone.table
    texts = [table(kind, f"vectors_{n}", x.ravel().tolist(), qualifier) for n, x in tables.items()]
    return "\n".join([f"/* {head} */", f"#define VECTORS {len(tables['a'])}", *texts, ""])


def _command(name: str, found: str | None) -> str:
    """How a Makefile calls a program: by its name if that is on the PATH, and else by its path."""
    return name if found is None or shutil.which(name) else shlex.quote(found).replace("$", "$$")


def _object(unit: str) -> str:
    return f"{Path(unit).stem}.o"


def _check(how: Standalone, archive: str, stem: str) -> str:
    """The rule for `make check`."""
    sources = "test/check.c" + (f" test/{Path(how.start).name}" if how.start else "")
    emulator = f"{_command(how.emulator.command, how.emulator.find())} " if how.emulator else ""
    return f"""\
check: {archive} {sources} test/vectors.h
\t$({stem}_CC) $({stem}_FLAGS) -I. {sources} {archive} {how.link} -o test/check
\t{emulator}{how.run.format(program="test/check")}
\t@echo "The test vectors pass."
"""


def _makefile(target: str, files: Mapping[str, str], prefix: str) -> str:
    library, archive, stem = TARGETS[target], f"lib{prefix}.a", prefix.upper()
    compiler = library.compiler
    cross = "" if library.timed else compiler.command.removesuffix("gcc")
    found = compiler.find()
    archiver = found and shutil.which(f"{cross}ar", path=os.path.dirname(found))
    objects = " ".join(map(_object, units(files)))
    included = " ".join(name for name in sorted(files) if name not in units(files))
    # No pattern rules: they would prefer a stale x.c, left by another export, to this one's x.S.
    sources = "\n".join(f"{_object(unit)}: {unit}" for unit in units(files))
    return f"""\
# `make` builds {archive} for {target}, and `make check` runs it on the test vectors.
# The variables have names of their own, so that an environment's CC and CFLAGS do not leak in.
{stem}_CC ?= {_command(compiler.command, found)}
{stem}_AR ?= {_command(f"{cross}ar", archiver)}
{stem}_FLAGS ?= {" ".join(library.flags)} -Wall -Wextra
# Some compilers add calls into the C library by default.
{stem}_ALONE = -fno-stack-protector -U_FORTIFY_SOURCE

{archive}: {objects}
\trm -f $@
\t$({stem}_AR) rcs $@ $^

{sources}
{objects}: {included} Makefile
\t$({stem}_CC) $({stem}_FLAGS) $({stem}_ALONE) -c $(filter %.c %.S,$^) -o $@

{_check(library.standalone, archive, stem)}
clean:
\trm -f {archive} {objects} test/check

.PHONY: check clean
.SUFFIXES:
"""


def tests(target: str, check: str, vectors: str) -> dict[str, str]:
    """The folder test/, with this program of native/ to run on the test vectors."""
    [program] = native(check).values()
    found = {"check.c": program, "vectors.h": vectors}
    if start := TARGETS[target].standalone.start:
        found |= native(start)
    return {f"test/{name}": text for name, text in found.items()}


def product_tests(strategy: Strategy | ProductForm, target: str) -> dict[str, str]:
    """The folder test/ of a kernel, which holds its products against the ring's definition."""
    if isinstance(strategy, Strategy) and strategy.workload.has_matrix_function:
        head = "A random and an extreme matrix a times a vector b, and c by the definition."
        check, tables = "portable/check_matrix.c", _matrix_products(strategy)
    else:
        head = "Two random and two extreme products c = a * b by the definition, row after row."
        check, tables = "portable/check.c", _products(strategy)
    return tests(target, check, vectors(head, dict(zip("abc", tables, strict=True)), target))


class Export:
    """A library's sources, tests and Makefile, under the names that they will have.

    Making an `Export` builds the files and runs their tests in a temporary folder, and raises an
    error if either fails. Only `write` touches the user's folder.
    """

    def __init__(
        self, target: str, sources: Mapping[str, str], tests: Mapping[str, str], prefix: str | None
    ) -> None:
        self.prefix = prefix
        stem = "polymul" if prefix is None else checked_prefix(prefix)
        self.names = file_names(sources, stem) if prefix else {name: name for name in sources}
        self.files = renamed({**sources, **tests}, stem, self.names, guards=bool(prefix))
        own = {name: self.files[name] for name in self.names.values()}
        self.files["Makefile"] = _makefile(target, own, stem)
        self._built = [f"lib{stem}.a", *map(_object, units(own))]
        trial_build.library(target, self.files, self._built[0])

    def write(self, folder: Path, header: str, provenance: Provenance, force: bool) -> list[Path]:
        """Write the files, and remove what was built from earlier ones."""
        files, header = dict(self.files), self.names[header]
        files[header] = f"{provenance.text(self.prefix)}\n{files[header]}"
        written = folders.write(folder, {x: licensed(x, text) for x, text in files.items()}, force)
        try:
            # Another kernel's objects could pass for new ones, where `make` compares whole seconds.
            for name in self._built:
                (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot write to {folder}: {error.strerror}") from None
        return written
