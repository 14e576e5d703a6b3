"""No child outlives the process that started it, whichever signal ends that."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from ringlab.targets import cache, process, tools
from ringlab.targets.cortex_m4.board import MACHINE

ENDING = signal.SIGTERM, signal.SIGHUP, signal.SIGKILL
PATIENCE = 60
# Programs whose function `spin` never returns: a compiler, its flags, and a source.
SPINNING = {
    "cortex-m4": (
        tools.ARM_CC,
        [*MACHINE, "-nostdlib", "-Ttext=0", "-Wl,--entry=spin"],
        ".word 0x20001000, spin\n.global spin\n.thumb_func\nspin: b spin\n",
    ),
    "cortex-a72": (
        tools.AARCH64_CC,
        ["-nostdlib", "-static"],
        ".global _start\n_start: bl spin\nspin: b spin\n",
    ),
    "avr": (
        tools.AVR_CC,
        ["-mmcu=atmega1284"],
        ".global main\nmain: sei\ncall spin\nspin: nop\nrjmp spin\n",
    ),
}


@pytest.fixture
def start():
    """Like `subprocess.Popen`, but a test that fails leaves nothing to spin."""
    parents = []

    def start(command, **options):
        parents.append(psutil.Popen(command, **options))
        return parents[-1]

    yield start
    for parent in parents:
        if parent.poll() is None:
            survivors(parent, signal.SIGKILL)


def running(one):
    with suppress(psutil.NoSuchProcess):
        return one.status() != psutil.STATUS_ZOMBIE
    return False


def survivors(parent, ending):
    """End the parent by this signal. The result is those of its descendants that go on."""
    family = parent.children(recursive=True)
    parent.send_signal(ending)
    parent.wait(PATIENCE)
    assert family
    deadline = time.monotonic() + 10
    while (left := list(filter(running, family))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for one in left:
        one.kill()
    return left


def once_there(pattern, folder, parent):
    deadline = time.monotonic() + PATIENCE
    while not any(folder.glob(pattern)):
        assert parent.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


def once_settled(parent):
    """Short runs of a tool may come before the one that spins, with no child between them."""
    deadline, earlier = time.monotonic() + PATIENCE, []
    while not (family := parent.children(recursive=True)) or family != earlier:
        assert time.monotonic() < deadline
        earlier = family
        time.sleep(0.3)


def measuring(start, target, folder, *before):
    """`ringlab measure --elf`, once its emulator runs. Its temporary files go to `folder`."""
    compiler, flags, source = SPINNING[target]
    program = cache.build(compiler, flags, {"spin.S": source}, ".elf")
    command = [*before, sys.executable, "-m", "ringlab", "measure", "--elf", program]
    command += ["--symbol", "spin", "--target", target, "--timeout", "600"]
    parent = start(command, env={**os.environ, "TMPDIR": str(folder)})
    once_there("*/report.txt", folder, parent)
    once_settled(parent)
    return parent


@pytest.mark.slow
@pytest.mark.parametrize("target", SPINNING)
@pytest.mark.parametrize("ending", ENDING, ids=lambda one: one.name)
def test_measure_leaves_no_emulator(start, target, ending, tmp_path):
    parent = measuring(start, target, tmp_path)
    assert survivors(parent, ending) == []
    if ending != signal.SIGKILL:
        assert parent.returncode == 128 + ending
        assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_nohup_is_obeyed(start, tmp_path):
    parent = measuring(
        start, "cortex-a72", tmp_path, "/bin/sh", "-c", 'trap "" HUP; exec "$@"', "sh"
    )
    parent.send_signal(signal.SIGHUP)
    assert survivors(parent, signal.SIGTERM) == []
    assert parent.returncode == 128 + signal.SIGTERM


@pytest.mark.slow
@pytest.mark.parametrize(
    "code",
    [
        "process.run(['sh', '-c', 'sleep 600 & : > ready; wait'])",
        "ProcessPoolExecutor(1, get_context('fork'), process.become_worker).submit(work).result()",
    ],
    ids=["a tool and its child", "a pool's worker"],
)
def test_a_script_that_handles_no_signal_leaves_nothing(start, code, tmp_path):
    script = (
        "import time; from concurrent.futures import ProcessPoolExecutor\n"
        "from multiprocessing import get_context; from ringlab.targets import process\n"
        f"def work(): open('ready', 'w').close(); time.sleep(600)\n{code}"
    )
    parent = start([sys.executable, "-c", script], cwd=tmp_path)
    once_there("ready", tmp_path, parent)
    assert survivors(parent, signal.SIGTERM) == []


def test_a_tool_gives_its_status_and_both_of_its_outputs():
    done = process.run(["sh", "-c", r"echo out; printf 'bad \377' >&2; exit 3"])
    assert (done.returncode, done.stdout, done.stderr) == (3, "out\n", "bad \ufffd")
