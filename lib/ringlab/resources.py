"""Where the C sources, notebooks, manual and data live, in a checkout or an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_share" if (_PACKAGE / "_share").is_dir() else _PACKAGE.parents[1]

DATA = _ROOT / "data"
DOCS = _ROOT / "docs"
NATIVE = _ROOT / "native"
NOTEBOOKS = _ROOT / "notebooks"
