"""The `ringlab` command. Each subcommand is a module with EXAMPLE, `configure` and `run`."""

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
_STATUS = "exit status: 0 fine, 1 a check found a fault, 2 unusable input or a missing tool"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ringlab",
        description="Fast polynomial multiplication in the rings of lattice cryptography.",
        epilog=f"example:\n  {multiply.EXAMPLE}\n\n{_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ringlab {version('ringlab')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=module.SUMMARY,
            description=module.SUMMARY,
            epilog=f"example:\n  {module.EXAMPLE}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.configure(command)
        command.add_argument("--json", action="store_true", help="print JSON")
        command.set_defaults(run=module.run)
    return parser


def _attached(arguments: Sequence[str]) -> list[str]:
    """`--flags -Os` as `--flags=-Os`, since argparse takes a word with a dash for an option."""
    words = iter(arguments)
    return [f"{word}={next(words, '')}" if word in _DASHED else word for word in words]


@contextmanager
def _ending_tidily() -> Iterator[None]:
    """SIGTERM and SIGHUP unwind the command, so that it removes its temporary folders."""
    # Only the main thread may handle signals, and nohup has asked us to ignore SIGHUP.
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
        options = _parser().parse_args(_attached(sys.argv[1:] if arguments is None else arguments))
    except SystemExit as stop:
        return int(stop.code or 0)
    result: terminal.Result = options.run(options)
    print(json.dumps(result.data) if options.json else result.text)
    return result.status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    terminal.prepare()
    try:
        with _ending_tidily():
            status = _run(arguments)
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
