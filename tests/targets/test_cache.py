"""The cache of compiled code."""

import ctypes
import re
import resource
import subprocess
import sys

import pytest

from ringlab import Kernel, MissingTool, Strategy
from ringlab.errors import BuildError, RinglabError
from ringlab.targets import cache
from ringlab.targets.tools import CC, Tool


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGLAB_CACHE", str(tmp_path / "a cache"))
    return tmp_path / "a cache"


def build(value, *flags):
    source = {"f.c": f"int f(void) {{ return {value}; }}"}
    return cache.build(CC, ["-shared", "-fPIC", *flags], source, ".so")


def test_code_is_built_once_for_each_source_and_flags(monkeypatch):
    paths = [build(1), build(2), build("N", "-DN=3"), build("N", "-DN=4")]
    assert [ctypes.CDLL(path).f() for path in paths] == [1, 2, 3, 4]
    monkeypatch.delattr(Tool, "run")
    assert build(1) == paths[0]


@pytest.mark.slow
def test_concurrent_processes_share_it(folder):
    script = "from ringlab import *; k = Kernel(Strategy('17, x^2+1')); print(); input(); "
    command = [sys.executable, "-u", "-c", script + "print(k([1, 2], [3, 1]))"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, **pipes) for _ in range(4)]
    # All wait until each is ready, and then build at the same moment.
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert [process.communicate(timeout=300)[0] for process in processes] == ["[1, 7]\n"] * 4
    assert {path.suffix for path in folder.iterdir()} == {".so"}


@pytest.mark.parametrize("kept", [0, 1000])
def test_a_damaged_file_is_built_again(kept):
    path = build(5)
    path.write_bytes(path.read_bytes()[:kept])
    assert ctypes.CDLL(build(5)).f() == 5


def test_a_folder_that_cannot_be_written_is_done_without(folder, monkeypatch):
    # Below a file, not even root can make a folder.
    folder.write_text("mine")
    monkeypatch.setenv("RINGLAB_CACHE", str(folder / "below"))
    assert Kernel(Strategy("17, x^2+1"))([1, 2], [3, 1]) == [1, 7]
    assert folder.read_text() == "mine"


@pytest.mark.parametrize("limit", [10, 1000], ids=["the source", "the compiler's output"])
def test_a_failed_write_names_the_folder(folder, limit):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, usual[1]))
    try:
        with pytest.raises(RinglabError, match=f"cache folder {re.escape(str(folder))}; make room"):
            build(1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not any(folder.iterdir())


def test_a_refused_source_shows_the_compilers_words_and_leaves_nothing(folder):
    with pytest.raises(BuildError, match="nonsense"):
        build("nonsense")
    assert not any(folder.iterdir())


def test_a_compiler_that_does_not_run(monkeypatch):
    monkeypatch.setenv(CC.variable, "false")
    with pytest.raises(MissingTool, match="does not run"):
        build(1)
