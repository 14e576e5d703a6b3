"""Get the compilers, the emulator and the browser. Takes the options of scripts/setup.sh."""

import os
import platform
import shutil
import sys
from collections.abc import Callable
from itertools import product
from pathlib import Path

from ringlab.targets.tools import SIMAVR, Tool
from setup import conda, debian, system
from setup.common import PREFIX, PYTHON, SetupError, Stamp, run, say, succeeds
from setup.needs import BROWSER, CHROMIUM_ALIASES, HOST, OTHERS, TEX, Need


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


def _from_conda(tool: Tool) -> None:
    """In a prefix of its own, since environment.yml must also serve systems that lack it."""
    prefix, name = PREFIX / "opt" / tool.conda, tool.preferred or tool.command
    conda.provide(prefix, [tool.conda])
    # A link, and no wrapper, since Valgrind's libraries are found from its program.
    (PREFIX / "bin" / name).unlink(missing_ok=True)
    (PREFIX / "bin" / name).symlink_to(prefix / "bin" / name)


def _from_playwright() -> None:
    """Ubuntu's Chromium is a snap, which a container cannot run and apt cannot unpack."""
    folder = PREFIX / "opt" / "playwright"
    options = ["--no-shell", *["--with-deps"] * system.may_use_apt()]
    install = ["-m", "playwright", "install", *options, "chromium"]
    run(PYTHON, *install, PLAYWRIGHT_BROWSERS_PATH=str(folder))
    debian.wrap("chromium", max(folder.glob("chromium-*/*/chrome")))


def _from_apt(need: Need, install: Callable[[list[str]], None]) -> None:
    """Where packages are alternatives, the first list that apt accepts is taken."""
    choices = (packages.split("|") for packages in need.tool.debian.split())
    *earlier, last = ([*packages, *need.dependencies] for packages in product(*choices))
    for packages in earlier:
        try:
            return install(packages)
        except SetupError as error:
            if error.killed:
                raise
    return install(last)


def _unpack(need: Need) -> None:
    """Get a tool without root.

    Chromium and Playwright still need the system's font configuration and its libatomic1, which a
    bare container lacks.
    """
    tree = PREFIX / "debian" / need.tool.command
    _from_apt(need, lambda packages: debian.unpack(packages, tree))
    for program in need.programs:
        debian.wrap(Path(program).name, tree / program, debian.libraries(tree))
    if need.tool is SIMAVR:
        debian.as_prefix(tree, PREFIX / "opt" / "simavr")


def _is_ubuntu() -> bool:
    return (
        shutil.which("apt-get") is not None and platform.freedesktop_os_release()["ID"] == "ubuntu"
    )


def _install(need: Need) -> None:
    tool = need.tool
    if sys.platform == "darwin":
        if not tool.macos.startswith("brew") or not shutil.which("brew"):
            raise SetupError("there is no Homebrew package to be had for it")
        run(*tool.macos.split())
    elif need is BROWSER and _is_ubuntu():
        _from_playwright()
    elif tool.debian and system.may_use_apt():
        _from_apt(need, system.apt_install)
    elif need is HOST:
        _host_compiler()
    elif tool.debian and need.programs and shutil.which("apt-get"):
        _unpack(need)
    elif tool.conda:
        _from_conda(tool)
    else:
        raise SetupError("it is installed automatically only by apt-get or Homebrew")


def _adopt_chrome() -> None:
    """Chrome serves as well, under any of its names."""
    for path in filter(None, map(shutil.which, CHROMIUM_ALIASES)):
        if BROWSER.trial.failure() and succeeds(path, "--version"):
            debian.wrap("chromium", Path(path))


def obtain(need: Need, retry: bool) -> None:
    """Have a working tool, or raise the reason why not."""
    tool = need.tool
    failed = Stamp(PREFIX, f"no-{tool.command}")
    if failure := need.trial.failure():
        if other := os.environ.get(tool.variable):
            raise SetupError(f"{tool.variable} names {other}, which does not work: {failure}")
        if failed.holds() and not retry:
            raise SetupError("an earlier attempt failed, and `make setup` tries again")
        try:
            _install(need)
            if need is BROWSER:
                _adopt_chrome()
            if failure := need.trial.failure():
                raise SetupError(f"it was installed, but does not work: {failure}")
        except SetupError as error:
            if not error.killed:
                failed.write()
            raise
    failed.clear()


def provide(needs: list[Need], retry: bool, strict: bool) -> bool:
    """Whether `make` can go on."""
    if sys.platform == "darwin" and any(need.tool.linux_only for need in needs):
        say("no Cortex-A72 on macOS, and no `check` for the host. The dev container has both.")
        if strict:
            say("stopped: this target cannot do without.")
            return False
        say("going on without them: the notebooks show stored measurements.")
        needs = [need for need in needs if not need.tool.linux_only]
    missing: list[Need] = []
    for need in needs:
        try:
            if any(one.tool in need.trial.compilers for one in missing):
                raise SetupError("it cannot be tried without its compiler")
            obtain(need, retry or strict or need is HOST)
        except SetupError as error:
            missing.append(need)
            say(f"no {need.tool.command}, which {need.tool.purpose}: {error}.")
            say(f"  Install it with: {need.tool.install}")
    if missing and (strict or HOST in missing):
        say("stopped: this target cannot do without.")
        return False
    if missing:
        say("going on: the notebooks show stored measurements where they need a missing tool.")
    return True


def _provide_tex(retry: bool) -> None:
    """TeX cannot be unpacked without root, so the tests go on without it."""
    try:
        obtain(TEX, retry)
    except SetupError as error:
        say(f"no pdflatex, so the test that typesets the tables is skipped: {error}.")
        say(f"  Install it with: {TEX.tool.install}")


def main(options: list[str]) -> int:
    # As in the Makefile, an unpacked tool comes before a broken one of the system's.
    os.environ["PATH"] = f"{PREFIX / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    needs = [HOST, *OTHERS]
    if "--browser" in options:
        _adopt_chrome()
        needs.append(BROWSER)
        _provide_tex("--retry" in options)
    return 0 if provide(needs, "--retry" in options, "--strict" in options) else 2


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("setup: interrupted; the next make takes it up again")
