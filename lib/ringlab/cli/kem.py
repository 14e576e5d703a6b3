"""`ringlab kem`."""

from argparse import ArgumentParser, Namespace

from ringlab.cli.options import add_target
from ringlab.cli.terminal import Result
from ringlab.errors import InputError
from ringlab.report import excerpt

SUMMARY = "generate keys, encapsulate and decapsulate, and measure all three"
EXAMPLE = """ringlab kem sntrup761 --target cortex-m4 --seed $(printf '%096d' 0)
  ringlab kem ml-kem-768 --target cortex-m4 --variant stack --seed $(printf '%096d' 0) --json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("scheme", metavar="SCHEME", help="a parameter set, such as sntrup761")
    parser.add_argument(
        "--seed", metavar="HEX", required=True, help="48 bytes for NIST's test generator"
    )
    add_target(parser)
    parser.add_argument(
        "--kernel", metavar="K", help="one that `ringlab kernels` lists (default: the fastest)"
    )
    parser.add_argument(
        "--variant",
        metavar="V",
        default="speed",
        help="speed (the default), or where the scheme has them stack, seed or product-form",
    )


def _seed(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise InputError(f"--seed takes 96 hexadecimal digits, not {excerpt(text)}") from None


def run(options: Namespace) -> Result:
    from ringlab.kem import Kem  # The other commands start sooner without it.

    kem = Kem(options.scheme, options.target, options.kernel, options.variant)
    done = kem.exchange(_seed(options.seed))
    data = {name: getattr(done, name).hex() for name in kem.sizes._fields}
    costs = {operation: cost.as_dict() for operation, cost in done.costs.items()}
    about = {"scheme": options.scheme, "target": options.target, "variant": options.variant}
    text = "".join(f"{name} = {value}\n" for name, value in data.items()) + f"\n{done!r}"
    return Result(about | {"kernel": options.kernel} | data | {"costs": costs}, text)
