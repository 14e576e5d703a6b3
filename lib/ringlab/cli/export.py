"""Write a kernel as the sources of a C library, with test vectors and a Makefile.

The sources are first built, run and given to the prover. The folder then
builds libpolymul.a without ringlab, and polymul.h describes its interface.
"""

import shlex
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from ringlab import folders
from ringlab.cli.options import add_kernel, add_proof_time, kernel, workload
from ringlab.cli.terminal import CommandOutput
from ringlab.errors import InputError
from ringlab.kernels import Transform, trial_build
from ringlab.rings import Workload

EXAMPLE = """ringlab export polymul --ring sntrup761 --target cortex-m4 --small
  ringlab export ntt --ring ml-kem-768 --target cortex-m4 --transform --lazy"""

_CONVENTIONS = "root", "layers", "order", "scale", "positive", "lazy", "terms"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        metavar="DIR",
        help="Write the files into this folder, which must be new or empty.",
    )
    add_kernel(parser)
    parser.add_argument(
        "--force",
        action="store_true",
        help="Write into a folder that has files. Those of the same names are replaced, their "
        "objects and the library are removed, and the rest are kept.",
    )
    parser.add_argument(
        "--prefix",
        metavar="NAME",
        help="Use this name in place of polymul in every symbol and macro, and at the start of "
        "every source file's name, so that several kernels link into one program.",
    )
    add_proof_time(parser)
    group = parser.add_argument_group("for a scheme that transmits transformed values")
    what = group.add_mutually_exclusive_group()
    what.add_argument(
        "--transform",
        action="store_true",
        help="Write a transform in place of a product. ntt.h then declares the forward and "
        "inverse transforms, and the multiplication and inversion of transformed values.",
    )
    what.add_argument(
        "--twiddles",
        action="store_true",
        help="Write only the transform's twiddle factors, as twiddles.h.",
    )
    group.add_argument(
        "--root",
        metavar="Z",
        type=int,
        help="Use this primitive root of unity. A standard's ring has the standard's root by "
        "default.",
    )
    group.add_argument(
        "--layers",
        metavar="L",
        help="Give the number of layers, or their radices, such as 2,3,2. By default there are "
        "as many as the root or q allows.",
    )
    group.add_argument(
        "--order",
        metavar="O",
        help="Put the values in this order: bit-reversed (the default), natural, or a list of "
        "the root's exponents, such as 1,5,3,7.",
    )
    group.add_argument(
        "--scale",
        metavar="S",
        help="Multiply every transformed value by this constant, such as 2^16.",
    )
    group.add_argument(
        "--positive",
        action="store_true",
        default=None,
        help="Give values in 0..q-1. By default they are centred.",
    )
    group.add_argument(
        "--lazy",
        action="store_true",
        default=None,
        help="Leave the results unreduced, within ranges that the header states.",
    )
    group.add_argument(
        "--terms", metavar="K", type=int, help="Add a function that sums K base products."
    )


def _conventions(options: Namespace) -> dict[str, Any]:
    """The transform's options that were given, by name."""
    values = {name: getattr(options, name) for name in _CONVENTIONS}
    return {name: value for name, value in values.items() if value is not None}


def _export_kernel(options: Namespace, folder: Path) -> tuple[str, dict[str, Any], list[Path]]:
    """Export a product. The result is a title, the JSON that describes it, and the files."""
    if given := _conventions(options):
        raise InputError(f"--{next(iter(given))} goes with --transform or --twiddles")
    chosen = kernel(options)
    data = {
        "kernel": chosen.name,
        "ring": chosen.ring.name,
        "target": chosen.target,
        "small": chosen.small,
        "workload": workload(options).text,
        "why_portable": chosen.why_portable,
    }
    paths = chosen.export(
        folder, force=options.force, prefix=options.prefix, proof_time=options.proof_time
    )
    return repr(chosen), data, paths


def _export_transform(options: Namespace, folder: Path) -> tuple[str, dict[str, Any], list[Path]]:
    if options.kernel is not None or workload(options) != Workload():
        raise InputError("a transform takes any operands: leave out --kernel and the workload")
    chosen = Transform(options.ring, options.target, **_conventions(options))
    data = {
        "ring": chosen.ring.name,
        "target": chosen.target,
        "root": chosen.root,
        "layers": chosen.layers,
        "degree": chosen.degree,
        "exponents": chosen.exponents,
        "scale": chosen.scale,
        "positive": chosen.positive,
        "radices": chosen.radices,
        "lazy": chosen.lazy,
        "terms": chosen.terms,
    }
    if options.twiddles:
        paths = chosen.export_twiddles(folder, force=options.force, prefix=options.prefix)
    else:
        paths = chosen.export(
            folder, force=options.force, prefix=options.prefix, proof_time=options.proof_time
        )
    return repr(chosen), data, paths


def run(options: Namespace) -> CommandOutput:
    folder = folders.named(options.folder)
    export = _export_transform if options.transform or options.twiddles else _export_kernel
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", trial_build.Unchecked)
        title, data, paths = export(options, folder)
    unchecked = [str(one.message) for one in caught if one.category is trial_build.Unchecked]
    files = [path.relative_to(folder).as_posix() for path in paths]
    lines = [title, *(f"  {folder / name}" for name in files)]
    if "Makefile" in files:
        lines.append(f"Build it with: make -C {shlex.quote(str(folder))}")
    data = {"folder": str(folder), **data, "files": files, "unchecked": unchecked}
    return CommandOutput(data, "\n".join([*lines, *unchecked]))
