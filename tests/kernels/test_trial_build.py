"""An export is built and run before it is written, and says what it could not check."""

import json
from dataclasses import replace

import pytest

from ringlab import Fault, Kernel, Refuted, Strategy, Transform
from ringlab.cli import main
from ringlab.errors import BuildError, TooLarge
from ringlab.kernels.catalogue import TARGETS
from ringlab.kernels.kernel import variant
from ringlab.kernels.transform import twiddles
from ringlab.kernels.trial_build import Unchecked

RING = "17, x^8+1"
NO_CODE = "#error no code\n"
WRONG_CODE = """#include "polymul.h"
void polymul(polymul_t *c, const polymul_t *a, const polymul_b_t *b) { *c = *a * *b; }
"""


def with_code(code, target="host"):
    kernel = Kernel(Strategy(RING), target)
    files = kernel.files | {"polymul.c": code}
    return variant(kernel, "broken", replace(kernel._source, files=files))


@pytest.mark.slow
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("code", "error", "message"),
    [(NO_CODE, BuildError, "#error no code"), (WRONG_CODE, Fault, "fail their test vectors")],
    ids=["does not build", "is wrong"],
)
def test_broken_sources_are_not_written(target, code, error, message, tmp_path):
    with pytest.raises(error, match=message):
        with_code(code, target).export(tmp_path / "new")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_refusal_keeps_an_earlier_export_even_if_make_is_told_to_go_on(tmp_path, monkeypatch):
    before = {path: path.read_bytes() for path in Kernel(Strategy(RING)).export(tmp_path)}
    monkeypatch.setenv("MAKEFLAGS", "-i")
    with pytest.raises(Fault):
        with_code(WRONG_CODE).export(tmp_path, force=True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_careless_strategy_is_exported_only_if_it_is_proved(tmp_path):
    careless = Strategy("17, x^4-1", strict=False)
    with pytest.raises(Refuted, match="above 512"):
        Kernel(careless.lift(511)).export(tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert tmp_path / "polymul.h" in Kernel(careless.lift(513)).export(tmp_path)


def test_a_kernel_that_would_overflow_the_stack_is_not_written(tmp_path, monkeypatch):
    monkeypatch.setattr(TARGETS["host"], "stack_limit", 8)
    with pytest.raises(TooLarge):
        Kernel(Strategy(RING)).export(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_broken_transform_is_not_written(tmp_path, monkeypatch):
    files = Transform(RING).files
    wrong = files["ntt_constants.h"].replace("RECIPROCAL (", "RECIPROCAL (1 + ")
    monkeypatch.setattr(Transform, "files", files | {"ntt_constants.h": wrong})
    with pytest.raises(Fault):
        Transform(RING).export(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_twiddles_that_do_not_compile_are_not_written(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(twiddles, "header", lambda _: NO_CODE)
    assert main(["export", str(tmp_path), "--ring", RING, "--twiddles"]) == 2
    assert "Nothing was exported" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("tool", "unchecked"),
    [("ARM_CC", "sources build"), ("MAKE", "sources build"), ("QEMU_ARM", "which build, pass")],
)
def test_a_missing_tool_is_named_with_what_was_not_checked(tool, unchecked, tmp_path, monkeypatch):
    monkeypatch.setenv(f"RINGLAB_{tool}", "absent")
    with pytest.warns(Unchecked, match=f"Not checked: .*{unchecked}.*RINGLAB_{tool}"):
        assert tmp_path / "Makefile" in Kernel(Strategy(RING), "cortex-m4").export(tmp_path)


def test_without_an_emulator_the_sources_must_still_build(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGLAB_QEMU_ARM", "absent")
    with pytest.raises(BuildError):
        with_code(NO_CODE, "cortex-m4").export(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("what", [[], ["--transform"], ["--twiddles"]])
def test_the_command_says_what_was_not_checked(what, tmp_path, monkeypatch, capsys):
    def output(*options):
        line = ["export", str(tmp_path), "--ring", RING, "--target", "cortex-m4", "--force"]
        assert main([*line, *what, *options]) == 0
        return capsys.readouterr().out

    assert json.loads(output("--json"))["unchecked"] == []
    monkeypatch.setenv("RINGLAB_ARM_CC", "absent")
    [unchecked] = json.loads(output("--json"))["unchecked"]
    assert unchecked.startswith("Not checked: ")
    assert unchecked in output()
