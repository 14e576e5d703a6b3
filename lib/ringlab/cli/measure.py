"""Measure the cycles and memory of a kernel, or of a function in your own program.

Cycles are modelled on the Arm targets, simulated on the AVR, and a timed
median on the host. They are always measured afresh: if a tool is missing the
command fails, and no stored figure stands in.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ringlab.cli.options import add_kernel, kernel, workload
from ringlab.cli.terminal import CommandOutput
from ringlab.errors import InputError
from ringlab.kernels import catalogue
from ringlab.targets import avr, cortex_a72, cortex_m4
from ringlab.targets.measurement import Measurement

EXAMPLE = """ringlab measure --ring sntrup761 --target cortex-m4 --small
  ringlab measure --elf speed.elf --symbol poly_mul --target cortex-m4"""

_TIMEOUT, _LONGEST = 60, 86400
_PROGRAMS = {
    "cortex-m4": cortex_m4.measure_elf,
    "cortex-a72": cortex_a72.measure_elf,
    "avr": avr.measure_elf,
}


def configure(parser: ArgumentParser) -> None:
    add_kernel(parser, ring_required=False)
    parser.add_argument(
        "--elf",
        metavar="FILE",
        type=Path,
        help="Measure your own program in place of a kernel. It must be built for QEMU's board "
        "mps2-an386, statically for AArch64 Linux, or for the ATmega1284.",
    )
    parser.add_argument(
        "--symbol",
        metavar="NAME",
        help="Measure this function of the program. The result is the mean of all its calls, "
        "with their count, minimum, median and maximum.",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        help=f"Stop the program after this long. The default is {_TIMEOUT}.",
    )


def _measure_program(options: Namespace) -> Measurement:
    if options.ring is not None or options.kernel is not None or options.small:
        raise InputError("--elf measures your own program: leave out --ring, --kernel and --small")
    if not workload(options).is_plain:
        raise InputError("--elf measures your own program: leave out ranges, weights and --shape")
    if catalogue.checked_target(options.target) not in _PROGRAMS:
        raise InputError(
            f"--elf measures no program on {options.target}: use --target {' or '.join(_PROGRAMS)}"
        )
    if not options.symbol:
        raise InputError("--elf needs --symbol, the name of the function to measure")
    timeout = _TIMEOUT if options.timeout is None else options.timeout
    if not 0 < timeout <= _LONGEST:
        raise InputError(f"--timeout must be above 0 and at most {_LONGEST} seconds")
    return _PROGRAMS[options.target](options.elf, options.symbol, timeout)


def _measure_kernel(options: Namespace) -> CommandOutput:
    if options.symbol is not None or options.timeout is not None:
        raise InputError("--symbol and --timeout go with --elf FILE")
    if options.ring is None:
        raise InputError("say what to measure: --ring R, or --elf FILE --symbol NAME")
    chosen = kernel(options)
    measurement = chosen.measure()
    why = chosen.why_portable
    text = f"{measurement}\nThis is portable C, because {why}." if why else measurement
    return CommandOutput(measurement.as_dict() | {"why_portable": why}, text)


def run(options: Namespace) -> CommandOutput:
    if options.elf is None:
        return _measure_kernel(options)
    measurement = _measure_program(options)
    return CommandOutput(measurement.as_dict(), measurement)
