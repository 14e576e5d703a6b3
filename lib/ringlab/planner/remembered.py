"""Winners, kept as strategy files in the per-user cache."""

import hashlib
from contextlib import suppress
from pathlib import Path

from ringlab.errors import InputError
from ringlab.kernels import stored
from ringlab.kernels.catalogue import is_timed
from ringlab.planner import model
from ringlab.planner.sketch import Problem
from ringlab.strategies import chains, saved
from ringlab.strategies.strategy import Strategy
from ringlab.targets import cache, host


def _path(problem: Problem) -> Path:
    """The file's name is a digest of all that could change the winner, the planner included."""
    files = [*sorted(Path(__file__).parent.glob("*.py")), model.RATES, stored.FILE]
    sources = (path.read_bytes() for path in files)
    key = [*saved.head(problem.start), problem.target, *sorted(problem.backend.families)]
    if is_timed(problem.target):
        key.append(host.processor())
    digest = hashlib.sha256(b"\0".join([*map(str.encode, key), *sources])).hexdigest()
    return cache.folder() / f"plan-{digest[:24]}.strategy"


def remember(problem: Problem, winner: Strategy) -> None:
    """Keep the winner. A cache that cannot be written is no error."""
    path = _path(problem)
    with suppress(InputError, OSError):
        # `save` would keep a file that is damaged past recognition.
        path.unlink(missing_ok=True)
        winner.save(path)


def recall(problem: Problem) -> Strategy | None:
    """The remembered winner, or None if its file is missing, damaged or for another problem."""
    with suppress(InputError):
        found = Strategy.load(_path(problem))
        if saved.head(found) == saved.head(problem.start):
            # The file does not say by which name the ring is known now.
            return chains.follow(problem.start, found.chain)
    return None
