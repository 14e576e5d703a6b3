"""Install packages from conda-forge with py-rattler. Arguments: PREFIX PACKAGE..."""

from __future__ import annotations

import asyncio
import os
import sys

import rattler


async def install(prefix: str, packages: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
    await rattler.install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    # rattler's threads can abort the interpreter while it shuts down.
    os._exit(0)
