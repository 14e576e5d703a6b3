"""The `ringlab` command.

Each subcommand is a module of the same name. Its docstring and its EXAMPLE are shown by --help,
`configure` adds its options to a parser, and `run` returns what is to be printed.
"""

import argparse
import json
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version

from ringlab.cli import (
    check,
    compare,
    doctor,
    export,
    figures,
    init,
    kem,
    kernels,
    measure,
    multiply,
    plan,
    terminal,
)
from ringlab.errors import Fault, RinglabError
from ringlab.strategies import Refuted

_COMMANDS = doctor, kernels, multiply, measure, export, plan, kem, check, figures, compare, init
_DASHED = "--flags", "--a-range", "--b-range", "--input-range", "--output-range"
"""The options whose value may start with a dash."""
_EPILOG = """\
Run `ringlab COMMAND --help` for a command's options. The exit status is 0 on
success, 1 if a check found a fault, and 2 for unusable input or a missing tool."""


def _add_help(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-h", "--help", action="help", help="Show this help.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ringlab",
        description="Fast polynomial multiplication in the rings of lattice cryptography.",
        epilog=f"example:\n  {multiply.EXAMPLE}\n\n{_EPILOG}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    _add_help(parser)
    parser.add_argument(
        "--version",
        action="version",
        version=f"ringlab {version('ringlab')}",
        help="Show ringlab's version.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        description = module.__doc__ or ""
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=description.partition("\n")[0],
            description=description,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            add_help=False,
        )
        _add_help(command)
        module.configure(command)
        command.add_argument("--json", action="store_true", help="Print the result as JSON.")
        command.set_defaults(run=module.run)
    return parser


def _with_values_attached(arguments: Sequence[str]) -> list[str]:
    """Rewrite `--flags -Os` as `--flags=-Os`, since argparse would take -Os for an option."""
    words = iter(arguments)
    return [f"{word}={next(words, '')}" if word in _DASHED else word for word in words]


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise SystemExit, so that a command removes its temporary folders."""
    # Only the main thread may handle signals, and one that is ignored, as under nohup, stays so.
    ending = signal.SIGTERM, signal.SIGHUP
    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [one for one in ending if in_main_thread and signal.getsignal(one) == signal.SIG_DFL]
    for one in taken:
        signal.signal(one, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for one in taken:
            signal.signal(one, signal.SIG_DFL)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        options = _parser().parse_args(
            _with_values_attached(sys.argv[1:] if arguments is None else arguments)
        )
    except SystemExit as stop:
        return int(stop.code or 0)
    result: terminal.CommandOutput = options.run(options)
    print(json.dumps(result.data) if options.json else result.text)
    return result.status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    terminal.prepare()
    try:
        with _exiting_on_signals():
            status = _run(arguments)
        # Flush now, so that a closed pipe is caught below and not at exit.
        print(end="", flush=True)
        return status
    except (Fault, Refuted) as error:
        return terminal.fail(error, 1)
    except RinglabError as error:
        return terminal.fail(error, 2)
    except KeyboardInterrupt:
        return terminal.fail("interrupted", 130)
    except BrokenPipeError:
        terminal.discard_output()
        return 141
    except OSError as error:
        terminal.discard_output()
        return terminal.fail(error, 2)
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        return terminal.fail(f"a bug in ringlab: {error!r}. PYTHONDEVMODE=1 shows where.", 70)
