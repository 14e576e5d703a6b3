"""What makes a notebook's controls, progress bars and saved outputs work with default settings."""

from ringlab.notebook import main_thread, receipts, stills
from ringlab.notebook.shell import notebook_shell


def prepare() -> None:
    """Make every `@interact` safe to move and to save, if this Python is a Jupyter kernel."""
    if shell := notebook_shell():
        stills.show_with_interacts(shell)
        # Kernels other than ipykernel, such as xeus-python, handle their messages differently.
        if hasattr(shell.kernel, "dispatch_shell"):
            main_thread.redirect_callbacks(shell.kernel)
            receipts.always_report_idle(shell.kernel)
