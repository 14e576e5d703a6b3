"""Programs for the emulated board, built as other people build them."""

from ringlab.targets import cache
from ringlab.targets.tools import ARM_CC
from support.paths import PROGRAMS

CORE = "-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"


def program(source, *flags, ram=0x20000000, **more):
    """Link a file of tests/programs, or C text, with the start-up code there."""
    files = {name: (PROGRAMS / name).read_text() for name in ("start.c", "link.ld")}
    files["main.c"] = (PROGRAMS / source).read_text() if source.endswith(".c") else source
    files |= {f"{name}.c": text for name, text in more.items()}
    library = ["--specs=rdimon.specs"] if "-DNEWLIB" in flags else ["-nostdlib"]
    linking = ["-nostartfiles", *library, f"-Wl,--defsym=ram={ram}", "-T", "link.ld"]
    return cache.build(ARM_CC, [*CORE, "-O2", *flags, *linking], files, ".elf")
