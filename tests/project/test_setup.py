"""The set-up's decisions, with a small script in place of the installer and of each download."""

import errno
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from ringlab.cli.trials import TRIALS, ToolTrial
from ringlab.targets.tools import ARM_CC, QEMU_AARCH64, VALGRIND, Tool
from setup import conda, debian, needs, system, tools
from setup.common import ROOT, SetupError, locked

# Takes micromamba's arguments, logs them, and installs a record for each package.
INSTALLER = r"""
[ "$1" = --version ] && exit
echo "$*" >> "$LOG"
[ "$FATE" = offline ] && exit 1
prefix=$4
shift 7
mkdir -p "$prefix/bin" "$prefix/conda-meta"
[ "$FATE" = killed ] && touch "$prefix/half" && kill -9 $$
[ "$FATE" = slow ] && sleep 1
for package; do touch "$prefix/conda-meta/$package.json"; done
[ "$FATE" != disk-full ]
"""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def prefix(tmp_path):
    return tmp_path / "a folder" / ".conda"


@pytest.fixture
def calls(tmp_path, monkeypatch):
    log = tmp_path / "log"
    log.touch()
    monkeypatch.setenv("LOG", str(log))
    monkeypatch.setenv("RINGLAB_INSTALLER", str(script(tmp_path / "installer", INSTALLER)))
    return lambda: [line.split()[0] for line in log.read_text().splitlines()]


def test_requirements_agree_with_a_yaml_parser():
    import yaml

    text = (ROOT / "environment.yml").read_text()
    *packages, ringlab = yaml.safe_load(text)["dependencies"]
    assert conda.requirements(text) == sorted(packages)
    assert ringlab == {"pip": ["--editable ."]}


@pytest.mark.parametrize(
    "line", ["  - pip:", "  - pip: [six]", "  - bioconda::samtools", "  numpy"]
)
def test_only_conda_forge_packages_are_accepted(line):
    with pytest.raises(SetupError, match="expected a conda-forge package"):
        conda.requirements(f"dependencies:\n  - scipy\n{line}\n")


def test_installers_in_order_of_preference(tmp_path, monkeypatch):
    for variable in "RINGLAB_INSTALLER", "MAMBA_EXE", "CONDA_EXE":
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert conda.installer() == "rattler"
    for name in "conda", "mamba", "micromamba":
        path = script(tmp_path / name, "exit 0")
        assert conda.installer() == str(path)
    script(tmp_path / "micromamba", "exit 127")
    assert conda.installer() == str(tmp_path / "mamba")


def test_a_python_without_pip_or_venv_is_named(tmp_path, monkeypatch, prefix):
    monkeypatch.setenv("RINGLAB_INSTALLER", "rattler")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(script(tmp_path / "python3", "exit 1")))
    with pytest.raises(SetupError, match="neither pip nor venv"):
        conda.provide(prefix, ["a"])


def test_a_second_run_does_nothing_and_a_new_list_updates(prefix, calls):
    conda.provide(prefix, ["a"])
    conda.provide(prefix, ["a"])
    assert calls() == ["create"]
    conda.provide(prefix, ["a", "b"])
    assert calls() == ["create", "install"]
    assert conda.contents(prefix) == ["a", "b"]


@pytest.mark.parametrize("fate", ["killed", "disk-full"])
@pytest.mark.parametrize("updating", [False, True])
def test_an_interrupted_installation_is_made_anew(prefix, calls, monkeypatch, fate, updating):
    if updating:
        conda.provide(prefix, ["a"])
    monkeypatch.setenv("FATE", fate)
    with pytest.raises(SetupError):
        conda.provide(prefix, ["a", "b"])
    monkeypatch.delenv("FATE")
    conda.provide(prefix, ["a", "b"])
    assert calls()[-1] == "create"
    assert conda.contents(prefix) == ["a", "b"]
    assert not (prefix / "half").exists()


def test_an_update_without_a_network_keeps_the_environment(prefix, calls, monkeypatch):
    conda.provide(prefix, ["a"])
    monkeypatch.setenv("FATE", "offline")
    for _ in range(2):
        with pytest.raises(SetupError):
            conda.provide(prefix, ["a", "b"])
    conda.provide(prefix, ["a"])
    assert calls() == ["create", "install", "install"]
    assert conda.contents(prefix) == ["a"]


def test_a_moved_environment_is_made_anew(prefix, calls, tmp_path):
    conda.provide(prefix, ["a"])
    conda.provide(prefix.parent.rename(tmp_path / "elsewhere") / ".conda", ["a"])
    assert calls() == ["create", "create"]


def test_an_environment_on_a_volume_of_its_own_is_emptied(prefix, calls, monkeypatch):
    (prefix / "half").mkdir(parents=True)
    rmdir = os.rmdir

    def busy(path, **options):
        if Path(path) == prefix:
            raise OSError(errno.EBUSY, "a mount point")
        rmdir(path, **options)

    monkeypatch.setattr(os, "rmdir", busy)
    conda.provide(prefix, ["a"])
    assert calls() == ["create"]
    assert not (prefix / "half").exists()


def test_a_linked_environment_is_left_alone(prefix, calls, tmp_path):
    conda.provide(prefix, ["a"])
    (tmp_path / "link").symlink_to(prefix)
    with pytest.raises(SetupError, match="is a link"):
        conda.provide(tmp_path / "link", ["a"])
    conda.provide(prefix, ["a"])
    assert calls() == ["create"]


def start(prefix):
    code = (
        "import pathlib, sys; from setup import common, conda\n"
        "prefix = pathlib.Path(sys.argv[1])\n"
        "with common.locked(prefix.with_name('lock')): conda.provide(prefix, ['a'])"
    )
    variables = {**os.environ, "PYTHONPATH": str(ROOT / "scripts"), "FATE": "slow"}
    return subprocess.Popen([sys.executable, "-c", code, prefix], env=variables)


@pytest.mark.slow
def test_two_at_once_install_once(prefix, calls):
    assert [process.wait(60) for process in [start(prefix), start(prefix)]] == [0, 0]
    assert calls() == ["create"]


@pytest.mark.slow
def test_an_installer_that_outlives_its_make_is_waited_for(prefix, calls):
    first = start(prefix)
    while not prefix.exists():
        assert first.poll() is None
    first.send_signal(signal.SIGKILL)
    first.wait()
    with locked(prefix.with_name("lock")):
        assert conda.contents(prefix) == ["a"]


@pytest.fixture
def absent(prefix, monkeypatch):
    """A tool that is missing, and the list of attempts to get it, which all fail."""
    attempts = []

    def install(need):
        attempts.append(need)
        raise SetupError("no network")

    monkeypatch.setattr(tools, "PREFIX", prefix)
    monkeypatch.setattr(tools, "_install", install)
    tool = Tool("absent-gcc", "compiles", "RINGLAB_ABSENT", "absent", "brew install absent")
    return needs.Need(ToolTrial(tool, lambda: None)), attempts


def test_make_goes_on_without_a_cross_tool_and_retries_only_when_asked(absent, capsys):
    need, attempts = absent
    assert tools.provide([need], retry=False, strict=False)
    assert tools.provide([need], retry=False, strict=False)
    assert len(attempts) == 1
    said = capsys.readouterr().out
    for words in "no network", "`make setup` tries again", need.tool.install, "stored measurements":
        assert words in said
    assert tools.provide([need], retry=True, strict=False)
    assert len(attempts) == 2


def test_make_test_fails_without_a_cross_tool(absent):
    assert not tools.provide([absent[0]], retry=False, strict=True)


def test_a_mac_goes_on_without_the_cortex_a72_and_says_so(absent, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(ToolTrial, "failure", lambda trial: trial.tool.linux_only and "not found")
    assert tools.provide([needs.HOST, *needs.OTHERS], retry=True, strict=False)
    assert absent[1] == []
    said = capsys.readouterr().out
    assert "no Cortex-A72 on macOS" in said
    assert "going on without them" in said
    assert not tools.provide([needs.HOST, *needs.OTHERS], retry=True, strict=True)


def test_a_tool_that_the_user_named_is_not_replaced(absent, monkeypatch, capsys):
    need, attempts = absent
    monkeypatch.setenv("RINGLAB_ABSENT", "/no/such/gcc")
    assert not tools.provide([need], retry=True, strict=True)
    assert not attempts
    assert "RINGLAB_ABSENT names /no/such/gcc" in capsys.readouterr().out


def test_sudo_only_when_asked_for(tmp_path, monkeypatch):
    for name in "apt-get", "sudo":
        script(tmp_path / name, "exit 0")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.delenv("RINGLAB_SUDO", raising=False)
    assert not system.may_use_apt()
    monkeypatch.setenv("RINGLAB_SUDO", "1")
    assert system.may_use_apt()
    script(tmp_path / "sudo", "exit 1")
    assert not system.may_use_apt()


def test_the_set_up_provides_every_tool_that_the_doctor_tries():
    assert [need.trial for need in (needs.HOST, *needs.OTHERS)] == TRIALS


def need_of(tool, **changes):
    need = next(one for one in needs.OTHERS if one.tool is tool)
    return replace(need, trial=replace(need.trial, tool=replace(tool, **changes)))


def test_picolibc_is_installed_where_apt_has_no_newlib(monkeypatch):
    installed = []

    def apt_install(packages):
        if "libnewlib-arm-none-eabi" in packages:
            raise SetupError("there is no such package")
        installed.extend(packages)

    monkeypatch.setattr(system, "may_use_apt", lambda: True)
    monkeypatch.setattr(system, "apt_install", apt_install)
    tools._install(need_of(ARM_CC))
    assert installed[:2] == ["gcc-arm-none-eabi", "picolibc-arm-none-eabi"]


@pytest.mark.parametrize(
    ("need", "root"), [(need_of(QEMU_AARCH64, debian=""), True), (need_of(VALGRIND), False)]
)
def test_conda_forge_has_what_apt_cannot_give(need, root, prefix, calls, monkeypatch):
    (prefix / "bin").mkdir(parents=True)
    monkeypatch.setattr(tools, "PREFIX", prefix)
    monkeypatch.setattr(system, "may_use_apt", lambda: root)
    tools._install(need)
    [link], own = (prefix / "bin").iterdir(), prefix / "opt" / need.tool.conda
    assert link.name in (need.tool.command, need.tool.preferred)
    assert link.readlink() == own / "bin" / link.name
    assert conda.contents(own) == [need.tool.conda]


def test_ubuntu_gets_playwrights_browser_and_no_snap(prefix, monkeypatch):
    def download(*command, PLAYWRIGHT_BROWSERS_PATH):
        assert command[1:4] == ("-m", "playwright", "install")
        script(Path(PLAYWRIGHT_BROWSERS_PATH, "chromium-1/chrome-linux64/chrome"), "echo Chrome")

    (prefix / "bin").mkdir(parents=True)
    for module in tools, debian:
        monkeypatch.setattr(module, "PREFIX", prefix)
    monkeypatch.setattr(tools, "_is_ubuntu", lambda: True)
    monkeypatch.setattr(tools, "run", download)
    tools._install(needs.BROWSER)
    assert subprocess.check_output([prefix / "bin" / "chromium"], text=True) == "Chrome\n"


def test_a_wrapper_passes_on_arguments_and_libraries(prefix, tmp_path, monkeypatch):
    monkeypatch.setattr(debian, "PREFIX", prefix)
    monkeypatch.delenv("LD_LIBRARY_PATH", raising=False)
    (prefix / "bin").mkdir(parents=True)
    tree = tmp_path / "it's $here"
    library = script(tree / "usr/lib/aarch64-linux-gnu/libx.so.1", "")
    program = script(tree / "usr/bin/tool", 'echo "$1|$LD_LIBRARY_PATH"')
    debian.wrap("tool", program, debian.libraries(tree))
    said = subprocess.check_output([prefix / "bin/tool", "a b"], text=True)
    assert said == f"a b|{library.parent}\n"


@pytest.mark.slow
def test_the_command_works_from_any_folder_with_nothing_activated(tmp_path):
    command = [Path(sys.prefix, "bin", "ringlab"), "kernels", "--ring", "sntrup761"]
    bare = {"PATH": os.defpath, "HOME": str(tmp_path)}
    assert "good-1536" in subprocess.check_output(command, cwd=tmp_path, env=bare, text=True)
