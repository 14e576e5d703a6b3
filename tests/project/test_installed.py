"""ringlab as a package: from a wheel and from a git URL, read-only, and far from the checkout.

Each installation is a virtual environment on top of this one, which has Sage.
"""

import json
import os
import py_compile
import stat
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest

import notebooks
from ringlab import Ring
from ringlab.kernels import stored
from support.handouts import dead_links
from support.paths import ROOT

WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
# With no index, pip also fails if the environment lacks a declared dependency.
OFFLINE = "--quiet", "--no-index", "--no-build-isolation", "--no-cache-dir"
# The environment below has the checkout on its path.
HIDE_THE_CHECKOUT = """\
import os, sys
sys.path[:] = [p for p in sys.path if not os.path.isfile(p + "/../scripts/setup.sh")]
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def state(folder):
    return {path: path.lstat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


@dataclass
class Installation:
    prefix: Path

    @property
    def site(self):
        return Path(sysconfig.get_path("purelib", vars={"base": self.prefix}))

    def files(self):
        package = self.site / "ringlab"
        found = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(package).as_posix(): path.read_bytes() for path in found}

    def set_modes(self, change):
        for path in [self.prefix, *self.prefix.rglob("*")]:
            if not path.is_symlink():
                path.chmod(change(path.stat().st_mode))


@dataclass
class User:
    """Somebody with a home folder, and with nothing activated."""

    installation: Installation
    home: Path

    def ringlab(self, *arguments):
        self.home.mkdir(exist_ok=True)
        tools = {name: path for name, path in os.environ.items() if name.startswith("RINGLAB_")}
        tools.pop("RINGLAB_CACHE")
        variables = {**tools, "HOME": str(self.home), "PATH": os.environ["PATH"]}
        command = self.installation.prefix / "bin/ringlab", *arguments, "--json"
        return json.loads(run(*command, cwd=self.home, env=variables))

    def notebook(self, name):
        """Run one of the user's copies, and last a cell that asks where ringlab is."""
        notebook = nbformat.read(self.home / name, 4)
        notebook.cells.append(nbformat.v4.new_code_cell("import ringlab; print(ringlab.__file__)"))
        prefix = self.installation.prefix
        with pytest.MonkeyPatch.context() as patch:
            # Jupyter starts the Sage kernel with the Python that it runs on.
            patch.setattr(sys, "executable", str(prefix / "bin/python"))
            for variable in "RINGLAB_CACHE", "XDG_CACHE_HOME", "PYTHONPATH":
                patch.delenv(variable, raising=False)
            path = os.pathsep.join([str(prefix / "bin"), f"{sys.prefix}/bin", os.environ["PATH"]])
            folder = (self.home / name).parent
            return notebooks.execute(notebook, folder, HOME=str(self.home), PATH=path)

    def compiled(self):
        return {path.suffix for path in self.home.rglob("ringlab/*")}


def snapshot(repository):
    """Commit the working tree, as it is, to a repository of its own."""
    plain = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    run("git", "init", "--quiet", "--bare", repository, env=plain)
    git = "git", f"--git-dir={repository}", f"--work-tree={ROOT}"
    run(*git, "-c", "core.compression=0", "add", "--all", cwd=ROOT, env=plain)
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "all", env=plain)
    return run(*git, "ls-files", env=plain).splitlines()


def install(prefix, source):
    venv.create(prefix, system_site_packages=True, symlinks=True)
    installation = Installation(prefix)
    run(prefix / "bin/python", "-I", "-m", "pip", "install", *OFFLINE, source)
    (installation.site / "sitecustomize.py").write_text(HIDE_THE_CHECKOUT)
    py_compile.compile(installation.site / "sitecustomize.py")
    return installation


def shipped(names):
    """Where the files of the project should lie in the package."""
    for name in names:
        if name.startswith("lib/ringlab/"):
            yield name.removeprefix("lib/ringlab/")
        elif name.startswith(("data/", "docs/", "native/", "notebooks/")):
            yield f"_share/{name}"


@pytest.mark.slow
def test_the_package_serves_many_users_from_a_wheel_and_from_git(tmp_path, request):
    """One test, so that no second worker installs it all again."""
    names = snapshot(tmp_path / "ringlab.git")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    wheel = install(tmp_path / "from a wheel", next(tmp_path.glob("*.whl")))
    git = install(tmp_path / "from-git", f"git+{(tmp_path / 'ringlab.git').as_uri()}")
    assert wheel.files() == git.files()
    public = [name for name in names if not name.startswith("notebooks/homework/")]
    assert sorted(wheel.files()) == sorted(shipped(public))

    # Root may write whatever the modes say, so the files' times are watched as well.
    for one in wheel, git:
        one.set_modes(lambda mode: mode & ~WRITABLE)
        request.addfinalizer(lambda one=one: one.set_modes(lambda mode: mode | stat.S_IWUSR))
    before = state(wheel.prefix), state(git.prefix)
    first, second, third = (
        User(installation, tmp_path / name)
        for installation, name in [(wheel, "first"), (wheel, "second"), (git, "third")]
    )

    expected = stored.find("good-1536", Ring("sntrup761"), "cortex-m4", True)
    for user in first, third:
        copied = user.ringlab("init", "course")["files"]
        assert all((user.home / "course" / name).stat().st_mode & stat.S_IWUSR for name in copied)
        assert dead_links(user.home / "course") == set()
        kernel = "--ring", "sntrup761", "--small", "--kernel", "good-1536"
        cost = user.ringlab("measure", *kernel, "--target", "cortex-m4")
        assert cost["cycles"] == pytest.approx(expected.cycles, rel=0.1)
        assert ".elf" in user.compiled()

    # The two installations hold the same bytes, so the slow parts need run only once.
    drawn = third.ringlab("figures", "figures", "--only", "overview-cortex-m4")
    assert {Path(name).suffix for name in drawn["files"]} >= {".svg", ".pdf", ".png", ".tex"}
    assert all((third.home / "figures" / name).stat().st_size for name in drawn["files"])
    ring = "--ring", "257, x^16+1", "--target", "cortex-m4"
    third.ringlab("plan", *ring, "--save", "best.strategy")
    third.ringlab("export", "kernel", *ring, "--kernel", "best.strategy")
    sources = (third.home / "kernel").glob("*.[cS]")
    assert third.ringlab("check", *sources, *ring)["proof"]["status"] == "proved"
    ran = first.notebook("course/06-rings.ipynb")
    assert ran.cells[-1].outputs[0].text.startswith(str(wheel.site))

    # A second user of the same installation gets a cache of their own.
    second.home.mkdir()
    for name in "a", "b":
        (second.home / name).write_text("1 1")
    second.ringlab("multiply", "a", "b", "--ring", "17, x^4+1")
    assert second.compiled() == {".so"}
    assert (state(wheel.prefix), state(git.prefix)) == before
