"""Run a whole key exchange, and measure each of its three operations.

It prints the keys, the ciphertext and the shared secret, and then the costs of
key generation, encapsulation and decapsulation. docs/kems.md lists the
schemes.
"""

from argparse import ArgumentParser, Namespace

from ringlab.cli.options import add_target
from ringlab.cli.terminal import CommandOutput
from ringlab.errors import InputError
from ringlab.report import excerpt

EXAMPLE = """ringlab kem sntrup761 --target cortex-m4 --seed $(printf '%096d' 0)
  ringlab kem ml-kem-768 --target cortex-m4 --variant stack --seed $(printf '%096d' 0) --json"""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "scheme", metavar="SCHEME", help="Run this parameter set, such as sntrup761 or ml-kem-768."
    )
    parser.add_argument(
        "--seed",
        metavar="HEX",
        required=True,
        help="Seed NIST's test generator with these 48 bytes, written as 96 hexadecimal digits.",
    )
    add_target(parser)
    parser.add_argument(
        "--kernel",
        metavar="K",
        help="Multiply with this kernel, which `ringlab kernels` lists. The default is the "
        "fastest; for Kyber, ML-KEM and NewHope, it is the fastest that needs no conversion.",
    )
    parser.add_argument(
        "--variant",
        metavar="V",
        default="speed",
        help="Choose the implementation. The default is speed, and some schemes also have stack, "
        "seed, unsliced or product-form.",
    )


def _seed(text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise InputError(f"--seed takes 96 hexadecimal digits, not {excerpt(text)}") from None


def run(options: Namespace) -> CommandOutput:
    from ringlab.kem import Kem  # The other commands start sooner without it.

    kem = Kem(options.scheme, options.target, options.kernel, options.variant)
    done = kem.exchange(_seed(options.seed))
    data = {name: getattr(done, name).hex() for name in kem.sizes._fields}
    costs = {operation: cost.as_dict() for operation, cost in done.costs.items()}
    about = {"scheme": options.scheme, "target": options.target, "variant": options.variant}
    text = "".join(f"{name} = {value}\n" for name, value in data.items()) + f"\n{done!r}"
    return CommandOutput(about | {"kernel": options.kernel} | data | {"costs": costs}, text)
