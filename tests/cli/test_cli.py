"""The command line: its output, its exit status, and its manners."""

import io
import json
import os
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ringlab import Fault, Kernel, Refuted, Ring
from ringlab.cli import _parser, main
from ringlab.cli.trials import TRIALS
from ringlab.kernels import catalogue
from ringlab.targets import cache, tools

RINGLAB = [sys.executable, "-m", "ringlab"]
TINY = "--ring '17, x^4+1'"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line in a scratch folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    Path("a").write_text("1 2 3")
    Path("b").write_text("0 1 -1")

    def run(line, status=0):
        found = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert found == status, err
        assert not (out and err)
        return json.loads(out) if out and "--json" in line else out or err

    return run


@pytest.fixture
def no_compiling(monkeypatch):
    monkeypatch.setattr(cache, "build", lambda *_: pytest.fail("something was compiled"))
    monkeypatch.setattr(catalogue, "source", lambda *_: pytest.fail("a source was generated"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("q", "modulus", "options"),
    [
        (4591, "x^761-x-1", "--small"),
        (4591, "x^761-x-1", "--small --kernel good-1536 --target cortex-m4"),
        (3329, "x^256+1", ""),
        (2048, "x^11-1", ""),
    ],
)
def test_multiply_gives_sages_product(run, q, modulus, options):
    from sage.all import Zmod

    plain = Zmod(q)["x"]
    f, draw = plain(modulus), random.Random(q)
    a = [draw.randrange(-(10**20), 10**20) for _ in range(f.degree())]
    b = [draw.choice([-1, 0, 1, q - 1] if options else range(q)) for _ in range(f.degree() - 2)]
    Path("a").write_text(str(a))
    Path("b").write_text("# b\n" + "\n".join(map(str, b)))
    product = (plain(a) * plain(b) % f).padded_list(f.degree())
    expected = [int(c.lift_centered() if q % 2 else c.lift()) for c in product]
    line = f"multiply a b --ring '{q}, {modulus}' {options}"
    assert run(line) == "".join(f"{c}\n" for c in expected)
    assert run(f"{line} --json") == expected


@pytest.mark.slow
def test_multiply_from_standard_input(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"[0, 0, 0, 1]")))
    assert run(f"multiply a - {TINY} --json") == [-2, -3, 0, 1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("multiply a b --ring '17, x^2+1'", "a has 3 coefficients, and the ring has room for 2"),
        ("multiply b a --ring '17, x^2+1'", "If the first value, 0, is a header"),
        (f"multiply b a {TINY} --small", "a has 2 at position 1 (positions count from 0"),
        (f"multiply a none {TINY}", "cannot read none"),
        (f"multiply - - {TINY}", "only one"),
        ("multiply a b --ring sntrup671", "Did you mean"),
        ("multiply a b --ring '17, x^16385+1'", "limit"),
        ("multiply a b --ring '2147483648, x^4+1'", "below 2^31"),
        ("multiply a b --ring sntrup761 --kernel good-1536", "--small"),
        (f"multiply a b {TINY} --kernel good-1536 --small", "it has general"),
        (f"multiply a b {TINY} --target m4", "cortex-m4"),
        ("kernels --target m4", "cortex-m4"),
        ("kernels --ring ''", "no ring is named"),
        ("measure", "--ring"),
        (f"measure {TINY} --symbol f", "--elf"),
        ("measure --elf a --symbol f", "--target cortex-m4"),
        ("measure --elf a --target cortex-m4", "--symbol"),
        (f"measure --elf a --symbol f --target cortex-m4 {TINY}", "leave out"),
        ("measure --elf a --symbol f --target cortex-m4 --small", "leave out"),
        ("measure --elf a --symbol f --target cortex-m4 --timeout nan", "--timeout"),
        ("measure --elf a --symbol f --target cortex-m4", "ELF"),
        (f"export '' {TINY} --force", "empty"),
    ],
)
def test_bad_input_is_one_message_before_anything_is_compiled(run, no_compiling, line, message):
    error = run(line, status=2)
    assert message in error
    assert error.startswith("ringlab: ")
    assert error.count("\n") == 1


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (Fault("s16 was not restored"), 1),
        (Refuted("a step", "a cause", None), 1),
        (KeyboardInterrupt(), 130),
        (ZeroDivisionError(), 70),
    ],
)
def test_exit_status(run, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(Kernel, "measure", fail)
    assert run(f"measure {TINY}", status).count("\n") == 1


def test_help_and_version(run):
    assert run("--version").startswith("ringlab 0.")
    assert "usage" in run("", status=2)
    for command in "doctor", "kernels", "multiply", "measure", "export":
        assert command in run("--help")
        assert f"example:\n  ringlab {command}" in run(f"{command} --help")


def test_every_argument_is_explained_in_whole_sentences():
    parser = _parser()
    [commands] = [action for action in parser._actions if action.choices]
    for name, command in commands.choices.items():
        for text in command.description, *(action.help for action in command._actions):
            assert re.fullmatch(r"[A-Z].*\.\n?", text, re.S), (name, text)


def test_the_progress_bar_starts_no_thread_that_would_keep_figures_on_one_core(run, monkeypatch):
    from tqdm import tqdm

    from ringlab.gallery import collection

    monitors = []

    def write(*_):
        monitors.append(tqdm.monitor)
        return []

    monkeypatch.setattr(tqdm, "monitor", None)
    monkeypatch.setattr(tqdm, "monitor_interval", 10)
    monkeypatch.setattr(collection, "exhibits", lambda *_: {})
    monkeypatch.setattr(collection, "write", write)
    run("figures out")
    assert monitors == [None]


@pytest.mark.slow
def test_kernels(run, no_compiling):
    rows = run("kernels --json")
    assert {row["target"] for row in rows} == set(catalogue.TARGETS)
    assert {Ring.named(row["ring"]) for row in rows} == set(map(Ring, Ring.names()))
    ours = [row for row in rows if row["ring"] == "sntrup761"]
    for spelling in "sntrup761", "4591, x^761-x-1", "4591, y**761 + 4590*y - 1":
        assert run(f"kernels --ring '{spelling}' --json") == ours
    twins = [row | {"ring": "ntrulpr761"} for row in ours]
    assert run("kernels --ring NTRULPR761 --json") == twins
    tuned = [(row["name"], row["target"], row["small"]) for row in ours if row["tuned"]]
    assert ("good-1536", "cortex-m4", True) in tuned
    assert not any(row["default"] and row["small"] for row in rows)
    assert [row["name"] for row in run(f"kernels {TINY} --target host --json")] == ["general"]
    assert "good-1536" in run("kernels --ring sntrup761")


@pytest.mark.slow
@pytest.mark.parametrize(("target", "basis"), [("host", "timed"), ("cortex-m4", "modelled")])
def test_measure(run, target, basis):
    found = run(f"measure {TINY} --kernel general --target {target} --json")
    assert {"cycles", "instructions", "stack", "static", "code", "tables"} <= set(found)
    assert (found["basis"], found["kernel"], found["stored"]) == (basis, "general", "")
    assert sum(found["stages"].values()) == found["cycles"] > 0
    assert f"cycles ({basis})" in run(f"measure {TINY} --target {target}")


@pytest.mark.slow
def test_measure_an_exported_program_as_the_kernel_itself(run):
    assert "polymul.h" in run(f"export out {TINY} --target cortex-m4 --json")["files"]
    assert "--force" in run(f"export out {TINY}", status=2)
    assert "make -C out" in run(f"export out {TINY} --target cortex-m4 --force")
    subprocess.run(["make", "-C", "out", "check"], check=True, capture_output=True, timeout=60)
    line = "measure --elf out/test/check --target cortex-m4 --timeout 30"
    found = run(f"{line} --symbol polymul --json")
    assert found["calls"] == 4
    assert found["instructions"] == run(f"measure {TINY} --target cortex-m4 --json")["instructions"]
    assert "polymull" in run(f"{line} --symbol polymull", status=2)


def test_a_missing_tool_is_named_and_no_stored_figure_stands_in(run, monkeypatch):
    monkeypatch.setenv(tools.ARM_CC.variable, "no-such-gcc")
    error = run("measure --ring sntrup761 --target cortex-m4 --small --json", status=2)
    assert tools.ARM_CC.install in error


@pytest.mark.slow
def test_doctor(run, monkeypatch):
    from sage.version import version

    found = {row["name"]: row for row in run("doctor --json")}
    assert found["SageMath"]["detail"] == version
    assert {"cc", "qemu-system-arm", "JupyterLab", "Sage kernel", "cache folder"} <= set(found)
    monkeypatch.setenv("RINGLAB_CACHE", "a/below")
    assert "RINGLAB_CACHE" in run("doctor")
    monkeypatch.setattr(tools.Tool, "find", lambda _: None)
    report = run("doctor", status=2)
    assert all(trial.tool.install in report for trial in TRIALS)


@pytest.mark.slow
def test_doctor_mends_a_jupyter_from_outside(run, tmp_path, monkeypatch):
    outside = tmp_path / "jupyter"
    outside.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m jupyter "$@"\n')
    outside.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    earlier = tmp_path / "data/kernels/sagemath/kernel.json"
    earlier.parent.mkdir(parents=True)
    earlier.write_text('{"argv": ["python"], "display_name": "another", "language": "sage"}')
    (warning,) = (row for row in run("doctor --json") if row["status"] != "ok")
    assert warning["status"] == "warning"
    assert str(outside) in warning["detail"]
    mended = subprocess.check_output(warning["fix"], shell=True, text=True)
    assert "warning" not in mended
    assert json.loads(earlier.read_text())["argv"][0] == sys.executable
    assert "another" in earlier.with_suffix(".json.old").read_text()


@pytest.mark.slow
def test_start_up_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "ringlab", "kernels"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert not imported & {"sage", "matplotlib", "pandas", "sympy", "scipy", "IPython"}


@pytest.mark.slow
def test_an_ascii_terminal(run):
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for line, expected in [
        ("kernels", "section 4.1"),
        (f"export out {TINY}", "x^4"),
        (f"multiply a a {TINY} --small", "-1, 0 or 1"),
    ]:
        done = subprocess.run([*RINGLAB, *shlex.split(line)], env=environment, capture_output=True)
        assert expected in (done.stdout + done.stderr).decode("ascii")


@pytest.mark.slow
def test_a_broken_pipe_is_silent():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*RINGLAB, "kernels"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_target_that_takes_no_program_says_so(run, monkeypatch):
    monkeypatch.setitem(catalogue.TARGETS, "new", catalogue.TARGETS["cortex-a72"])
    assert "no program on new" in run("measure --elf a --symbol f --target new", status=2)
