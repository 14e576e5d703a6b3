"""Whether this Python is the kernel of a notebook."""

import sys
from typing import Any


def notebook_shell() -> Any:
    """IPython's shell if it serves a notebook, and otherwise None. It never imports IPython."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    return shell if getattr(shell, "kernel", None) else None
