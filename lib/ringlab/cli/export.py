"""`ringlab export`."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ringlab.cli.options import add_kernel, kernel, workload
from ringlab.cli.terminal import Result
from ringlab.errors import InputError
from ringlab.kernels import Transform
from ringlab.kernels.export import write
from ringlab.rings import Workload

SUMMARY = "write a kernel's sources, test vectors and a Makefile that builds libpolymul.a"
EXAMPLE = """ringlab export polymul --ring sntrup761 --target cortex-m4 --small
  ringlab export ntt --ring kyber768 --transform --root 17 --positive"""


_CONVENTIONS = "root", "layers", "order", "scale", "positive"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder")
    add_kernel(parser)
    parser.add_argument(
        "--force", action="store_true", help="overwrite files of the same names, and keep others"
    )
    group = parser.add_argument_group("for a scheme that transmits transformed values")
    what = group.add_mutually_exclusive_group()
    what.add_argument(
        "--transform",
        action="store_true",
        help="write forward, multiply-accumulate, base inversion and inverse, declared in ntt.h",
    )
    what.add_argument("--twiddles", action="store_true", help="write only twiddles.h")
    group.add_argument("--root", metavar="Z", type=int, help="the root of unity")
    group.add_argument(
        "--layers", metavar="L", type=int, help="how many halvings (default: all that Z or q allow)"
    )
    group.add_argument(
        "--order", metavar="O", help="bit-reversed (default), natural, or exponents such as 1,5,3,7"
    )
    group.add_argument("--scale", metavar="S", help="a factor on every value, such as 2^16")
    group.add_argument(
        "--positive", action="store_true", default=None, help="values in 0..q-1, and not centred"
    )


def _kernel(options: Namespace, folder: Path) -> tuple[str, dict[str, Any], list[Path]]:
    for name in (name for name in _CONVENTIONS if getattr(options, name) is not None):
        raise InputError(f"--{name} goes with --transform or --twiddles")
    chosen = kernel(options)
    data = {
        "kernel": chosen.name,
        "ring": chosen.ring.name,
        "target": chosen.target,
        "small": chosen.small,
        "workload": workload(options).text,
    }
    return repr(chosen), data, chosen.export(folder, options.force)


def _transform(options: Namespace, folder: Path) -> tuple[str, dict[str, Any], list[Path]]:
    if options.kernel is not None or workload(options) != Workload():
        raise InputError("a transform takes any operands: leave out --kernel and the workload")
    given = {name: getattr(options, name) for name in _CONVENTIONS}
    centred = not given.pop("positive")
    given = {name: value for name, value in given.items() if value is not None}
    chosen = Transform(options.ring, options.target, centred=centred, **given)
    d = chosen.definition
    data = {"ring": chosen.ring.name, "target": chosen.target, "root": d.root, "layers": d.layers}
    data |= {"exponents": d.exponents.tolist(), "scale": d.scale, "centred": d.centred}
    if options.twiddles:
        return repr(chosen), data, write(folder, {"twiddles.h": chosen.twiddles}, options.force)
    return repr(chosen), data, chosen.export(folder, options.force)


def run(options: Namespace) -> Result:
    # An unset shell variable must not come to mean the current folder.
    if not options.folder:
        raise InputError("the folder's name is empty; write . for the current one")
    folder, export = (
        Path(options.folder),
        _transform if options.transform or options.twiddles else _kernel,
    )
    title, data, paths = export(options, folder)
    files = [path.relative_to(folder).as_posix() for path in paths]
    lines = [title, *(f"  {folder / name}" for name in files)]
    lines += [f"Build it with: make -C {shlex.quote(str(folder))}"] * ("Makefile" in files)
    return Result({"folder": str(folder), **data, "files": files}, "\n".join(lines))
