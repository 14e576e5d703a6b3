"""What the library imports: no higher floor of its own, and no package that it does not declare."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

import pytest

from support.paths import ROOT

# From the ground up, as in docs/internals.md. A part imports from its own floor and those below.
FLOORS = [
    "errors folders notebook report resources",
    "arithmetic symbolic",
    "instructions",
    "operators",
    "rings",
    "transforms",
    "strategies targets",
    "compiler prover",
    "kernels planner",
    "papers kem judge files",
    "cli course figures gallery",
    "__init__ __main__",
]
FLOOR = {part: height for height, parts in enumerate(FLOORS) for part in parts.split()}
# A target builds, runs and meters, and knows none of this.
MATHEMATICS = {"operators", "rings", "transforms", "strategies"}
# Every floor may draw.
LOOK = "ringlab.figures.style."
DISTRIBUTIONS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "_cffi_backend": "cffi",
    "elftools": "pyelftools",
}


def imported(file, source):
    """The dotted names that a file of lib/ringlab/ imports, inside functions too."""
    package = ".".join(["ringlab", *Path(file).parent.parts])
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@cache
def library():
    folder = ROOT / "lib" / "ringlab"
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.py")}
    return {file: list(imported(file, path.read_bytes())) for file, path in files.items()}


def part_of(file):
    return Path(file).parts[0].removesuffix(".py")


def upwards(file, names):
    """Those of a file's imports that its floor forbids."""
    here = part_of(file)
    for name in names:
        package, part, *_ = *name.split("."), "__init__"
        # `from ringlab import Kernel` goes through the top floor.
        height = FLOOR.get(part, FLOOR["__init__"])
        barred = here == "targets" and part in MATHEMATICS
        if package == "ringlab" and not name.startswith(LOOK) and (height > FLOOR[here] or barred):
            yield f"{file} imports {name}"


def undeclared(names):
    """Sage is not declared, since pip cannot install it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {re.match(r"[\w-]+", line)[0].replace("-", "_") for line in project["dependencies"]}
    packages = {name.partition(".")[0] for name in names} - sys.stdlib_module_names
    return {DISTRIBUTIONS.get(p, p.lower()) for p in packages} - declared - {"ringlab", "sage"}


@pytest.mark.slow
def test_every_part_has_a_floor():
    assert set(map(part_of, library())) == set(FLOOR)


def test_the_manual_shows_these_floors():
    page = (ROOT / "docs" / "internals.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page.partition("## Products")[0], re.M)
    assert [" ".join(re.findall(r"\w+", row)) for row in reversed(rows)] == FLOORS


def test_no_floor_imports_a_higher_one():
    assert [fault for file, names in library().items() for fault in upwards(file, names)] == []


@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("rings/ring.py", "import ringlab.kernels.kernel"),
        ("rings/ring.py", "from ringlab import kernels"),
        ("kernels/a/b.py", "def draw():\n    from ringlab.figures.page import Page"),
        ("kernels/a/b.py", "from ...judge import check"),
        ("kernels/__init__.py", "from .. import kem"),
        ("papers/a.py", "from ringlab import Kernel"),
        ("papers/a.py", "import ringlab"),
        ("report.py", "if TYPE_CHECKING:\n    from ringlab.rings import Ring"),
        ("targets/host.py", "from ringlab.rings import Ring"),
    ],
)
def test_an_import_from_above_is_noticed(file, source):
    assert len(list(upwards(file, imported(file, source)))) == 1


def test_each_package_that_is_imported_is_declared():
    assert undeclared(name for names in library().values() for name in names) == set()
    assert undeclared(["os.path", "numpy.fft", "yaml", "measured.read"]) == {"yaml", "measured"}
