"""What makes a notebook's controls, progress bars and saved outputs work with default settings."""

from ringlab.notebook import main_thread, stills
from ringlab.notebook.shell import notebook_shell


def prepare() -> None:
    """In a Jupyter kernel, make every `@interact` safe to move and to save. Elsewhere, nothing."""
    if shell := notebook_shell():
        main_thread.run_callbacks_there(shell.kernel)
        stills.show_with_interacts(shell)
