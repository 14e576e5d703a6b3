"""A line of a cell's output that is written over, and leaves nothing behind."""

from IPython.display import DisplayHandle


class StatusLine:
    """A file for tqdm. Unlike tqdm's own widget, it leaves no dead widget in a saved notebook."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._handle = DisplayHandle()
        self._handle.display({}, raw=True)

    def write(self, text: str) -> None:
        line = text.strip()
        self._handle.update({"text/plain": line} if line else {}, raw=True)

    def flush(self) -> None:
        """Each write is shown at once."""
