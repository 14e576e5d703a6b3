"""Get the compilers, the emulator and the browser. Takes the options of scripts/setup.sh."""

import os
import shutil
import sys
from pathlib import Path

from ringlab.targets.tools import SIMAVR
from setup import conda, debian, system
from setup.common import PREFIX, SetupError, Stamp, run, say
from setup.needs import BROWSER, CHROMIUM_ALIASES, CROSS, HOST, Need


def _host_compiler() -> None:
    """conda-forge's, which unlike Debian's finds its C library in any folder."""
    # In a prefix of its own, it sets no CC or CFLAGS for those who activate ours.
    prefix = PREFIX / "host-cc"
    conda.provide(prefix, ["gcc=14"])
    # Its specs files hold the prefix unquoted, and break on a space.
    for specs in prefix.glob("lib/gcc/*/*/*specs"):
        text = specs.read_text(encoding="utf-8")
        if " " in str(prefix) and str(prefix) in text:
            specs.write_text(text.replace(str(prefix), str(prefix).replace(" ", r"\ ")), "utf-8")
    debian.wrap("ar", next(prefix.glob("bin/*-linux-gnu-ar")))
    debian.wrap("cc", prefix / "bin" / "gcc")


def _install(need: Need) -> None:
    if system.may_use_apt():
        system.apt_install(need.packages["apt-get"].split())
    elif sys.platform == "darwin":
        if "brew" not in need.packages or not shutil.which("brew"):
            raise SetupError("there is no Homebrew package to be had for it")
        run("brew", "install", *need.packages["brew"].split())
    elif need is HOST:
        _host_compiler()
    elif shutil.which("apt-get"):
        tree = PREFIX / "debian" / need.tool.command
        debian.unpack(need.packages["apt-get"].split(), tree)
        for program in need.programs:
            debian.wrap(Path(program).name, tree / program, debian.libraries(tree))
        if need.tool is SIMAVR:
            debian.as_prefix(tree, PREFIX / "opt" / "simavr")
    else:
        raise SetupError("it is installed automatically only by apt-get or Homebrew")


def _adopt_chrome() -> None:
    """Chrome serves as well, under any of its names."""
    for path in filter(None, map(shutil.which, CHROMIUM_ALIASES)):
        if not BROWSER.met() and BROWSER.trial(path):
            debian.wrap("chromium", Path(path))


def obtain(need: Need, retry: bool) -> None:
    """Have a working tool, or raise the reason why not."""
    tool = need.tool
    failed = Stamp(PREFIX, f"no-{tool.command}")
    if not need.met():
        if other := os.environ.get(tool.variable):
            raise SetupError(f"{tool.variable} names {other}, which does not work")
        if failed.holds() and not retry:
            raise SetupError("an earlier attempt failed, and `make setup` tries again")
        try:
            _install(need)
            if need is BROWSER:
                _adopt_chrome()
            if not need.met():
                raise SetupError("it was installed, but does not work")
        except SetupError as error:
            if not error.killed:
                failed.write()
            raise
    failed.clear()


def provide(needs: list[Need], retry: bool, strict: bool) -> bool:
    """Whether `make` can go on."""
    if sys.platform == "darwin" and any(need.tool.linux_only for need in needs):
        say("no Cortex-A72 on macOS, which has no qemu-user. The dev container has it.")
        if strict:
            say("stopped: this target cannot do without.")
            return False
        say("going on without it: the notebooks show its stored measurements.")
        needs = [need for need in needs if not need.tool.linux_only]
    missing = []
    for need in needs:
        try:
            obtain(need, retry or strict or need is HOST)
        except SetupError as error:
            missing.append(need)
            say(f"no {need.tool.command}, which {need.tool.purpose}: {error}.")
            say(f"  Install it with: {need.advice()}")
    if missing and (strict or HOST in missing):
        say("stopped: this target cannot do without.")
        return False
    if missing:
        say("going on: the notebooks show stored measurements where they need a missing tool.")
    return True


def main(options: list[str]) -> int:
    # As in the Makefile, an unpacked tool comes before a broken one of the system's.
    os.environ["PATH"] = f"{PREFIX / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    needs = [HOST, *CROSS]
    if "--browser" in options:
        _adopt_chrome()
        needs.append(BROWSER)
    return 0 if provide(needs, "--retry" in options, "--strict" in options) else 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("setup: interrupted; the next make takes it up again")
