"""Plans that beat every other kernel of a named ring, kept as strategy files in data/strategies/.

A file is called RING.TARGET.NAME.strategy. scripts/commit_plans.py finds and writes them.
"""

from functools import partial
from pathlib import Path

from ringlab.resources import DATA
from ringlab.strategies import chains, saved
from ringlab.strategies.named.entry import Named

FOLDER = DATA / "strategies"


def _named(file: Path) -> Named:
    ring, target, name = file.stem.split(".")
    small, chain = saved.outline(file)
    follow = partial(chains.follow, chain=chain)
    return Named(name, (ring,), small, f"ours, planned for {target}", follow, target)


NAMED = list(map(_named, sorted(FOLDER.glob("*.strategy"))))
