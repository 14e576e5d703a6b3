"""What makes a notebook's controls, progress bars and saved outputs work with default settings."""

from ringlab.notebook import main_thread, receipts, stills
from ringlab.notebook.shell import notebook_shell


def prepare() -> None:
    """In a Jupyter kernel, make every `@interact` safe to move and to save. Elsewhere, nothing."""
    if shell := notebook_shell():
        stills.show_with_interacts(shell)
        # Kernels other than ipykernel, such as xeus-python, handle their messages differently.
        if hasattr(shell.kernel, "dispatch_shell"):
            main_thread.run_callbacks_there(shell.kernel)
            receipts.always_send(shell.kernel)
