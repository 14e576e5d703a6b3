"""Where a function's cycles go in the Cortex-A72 model, by function and by pipe.

    python scripts/profile_a72.py --ring sntrup761 --kernel good-thomas --small
    python scripts/profile_a72.py FILE... [--symbol NAME]

The files are C, assembly and headers. The function is given four buffers of 64 kB of zeros.
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from ringlab import Kernel, RinglabError
from ringlab.targets import qemu
from ringlab.targets.cortex_a72 import CortexA72, costs
from ringlab.targets.library import Call


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--symbol", default="polymul")
    parser.add_argument("--ring")
    parser.add_argument("--kernel")
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--lines", metavar="FUNCTION", help="also list this one's instructions")
    options = parser.parse_args()
    if bool(options.ring) == bool(options.files):
        parser.error("give either --ring or files")
    files = {path.name: path.read_text(encoding="utf-8") for path in options.files}
    if options.ring:
        files = Kernel.named(options.ring, options.kernel, "cortex-a72", options.small).files
    board, buffers = CortexA72(files), {name: np.zeros(2**16, np.uint8) for name in "cabd"}
    _, report = board.metered([Call(options.symbol, "cabd", outputs=4)], buffers)
    print(costs.profile(board.elf, report))
    print(f"stack: {report.calls[0].stack:,} bytes")
    for site in sorted(report.sites):
        symbol = board.elf.nearest(site.address)
        if symbol and symbol.name == options.lines:
            text = qemu.disassemble(board.elf, site.address)
            print(f"{site.executions:7,} runs {site.cycles:8,} cycles  {text}")


if __name__ == "__main__":
    try:
        main()
    except RinglabError as error:
        raise SystemExit(str(error)) from None
