"""`ringlab doctor` calls a tool ok only if it works, and its advice fits the system."""

import json
import shlex
import sys
from dataclasses import replace

import pytest

from ringlab import MissingTool
from ringlab.cli import doctor, main
from ringlab.cli.trials import TRIALS
from ringlab.targets import tools
from ringlab.targets.avr import simulator

TRIAL = {trial.tool: trial for trial in TRIALS}


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def spoil(tmp_path, monkeypatch):
    """Put a script in a tool's place. It still names its version, and $real is the true tool."""

    def spoil(tool, text):
        start = f'real={shlex.quote(tool.path())}; [ "$1" = --version ] && exec "$real" "$1"'
        monkeypatch.setenv(tool.variable, str(script(tmp_path / "spoilt", f"{start}\n{text}")))

    return spoil


@pytest.mark.slow
@pytest.mark.parametrize("tool", TRIAL, ids=lambda tool: tool.command)
def test_a_tool_that_only_names_its_version_fails(tool, spoil):
    assert TRIAL[tool].failure() is None
    spoil(tool, "exit 1")
    assert TRIAL[tool].failure()


def test_a_compiler_without_its_c_library_fails(spoil):
    spoil(tools.ARM_CC, 'exec "$real" -nostdinc "$@"')
    assert "string.h" in TRIAL[tools.ARM_CC].failure()


def test_an_emulator_whose_stack_moves_fails(spoil, tmp_path):
    # Each run has a longer variable than the last, and the stack starts below the variables.
    count = shlex.quote(str(tmp_path / "count"))
    spoil(
        tools.QEMU_AARCH64,
        f'echo {"x" * 10000} >> {count}; exec "$real" -E "A=$(cat {count})" "$@"',
    )
    assert "two runs of one program differ" in TRIAL[tools.QEMU_AARCH64].failure()


def findings(capsys, monkeypatch, *tried):
    monkeypatch.setattr(doctor, "TRIALS", [TRIAL[tool] for tool in tried])
    assert main(["doctor", "--json"]) == 2
    return json.loads(capsys.readouterr().out)[: len(tried)]


def test_an_emulator_without_plugins_is_missing(spoil, capsys, monkeypatch):
    spoil(tools.QEMU_AARCH64, "echo \"qemu: unknown option 'plugin'\" >&2; exit 1")
    [row] = findings(capsys, monkeypatch, tools.QEMU_AARCH64)
    assert (row["status"], row["fix"]) == ("missing", "unset RINGLAB_QEMU_AARCH64")
    assert "cannot load the meter: qemu: unknown option 'plugin'" in row["detail"]


def test_an_emulator_that_cannot_be_tried_is_not_called_ok(capsys, monkeypatch):
    monkeypatch.setenv(tools.ARM_CC.variable, "absent")
    rows = findings(capsys, monkeypatch, tools.ARM_CC, tools.QEMU_ARM)
    assert [row["status"] for row in rows] == ["missing", "warning"]
    assert rows[1]["detail"] == "it cannot be tried without arm-none-eabi-gcc"


@pytest.mark.parametrize(
    ("manager", "tool", "advice"),
    [
        ("apt-get", tools.AVR_CC, "sudo apt-get install gcc-avr avr-libc"),
        ("apt-get", tools.ARM_CC, "sudo apt-get satisfy gcc-arm-none-eabi 'libnewlib-arm-none"),
        ("apt-get", replace(tools.QEMU_AARCH64, debian=""), "conda install -c conda-forge qemu-"),
        ("dnf", tools.AVR_CC, "sudo dnf install avr-gcc avr-libc"),
        ("dnf", tools.VALGRIND, "conda install -c conda-forge valgrind"),
        ("pacman", tools.QEMU_ARM, "sudo pacman -S qemu-system-arm"),
        ("zypper", tools.QEMU_ARM, "your system's package manager"),
    ],
)
def test_the_advice_fits_the_system(manager, tool, advice, tmp_path, monkeypatch):
    script(tmp_path / manager, "")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "linux")
    assert tool.install.startswith(advice)


@pytest.mark.parametrize(
    ("release", "static"),
    [("12.11", False), ("bookworm/sid", False), ("13.1", True), ("forky/sid", True), (None, False)],
)
def test_debians_emulator_is_advised_only_where_it_has_plugins(release, static, tmp_path):
    if release:
        (tmp_path / "release").write_text(f"{release}\n")
    assert tools.qemu_user_is_static(tmp_path / "release") == static


def test_conda_forges_emulator_comes_before_the_systems(tmp_path, monkeypatch):
    for folder, name in ("system", "qemu-aarch64"), ("conda", "qemu-execve-aarch64"):
        (tmp_path / folder).mkdir()
        last = script(tmp_path / folder / name, "")
    monkeypatch.delenv(tools.QEMU_AARCH64.variable, raising=False)
    monkeypatch.setenv("PATH", f"{tmp_path / 'system'}:{tmp_path / 'conda'}")
    assert tools.QEMU_AARCH64.find() == str(last)


def test_a_mac_looks_for_libsimavr_under_homebrews_prefix(tmp_path, monkeypatch):
    # A header that is read only if the compiler looks there.
    (tmp_path / "include" / "simavr").mkdir(parents=True)
    (tmp_path / "include" / "simavr" / "sim_avr.h").write_text("#error simavr from Homebrew\n")
    script(tmp_path / "brew", f"echo {shlex.quote(str(tmp_path))}")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.delenv("RINGLAB_SIMAVR", raising=False)
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(MissingTool, match="brew install") as raised:
        simulator.runner()
    assert "simavr from Homebrew" in str(raised.value.__cause__)
