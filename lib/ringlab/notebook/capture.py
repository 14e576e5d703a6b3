"""What a function prints and displays in a notebook, kept in order instead of being shown."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from ringlab.errors import MissingTool

Output = dict[str, Any]
"""An output of a cell, as a notebook's file holds it."""


class _Printed(io.TextIOBase):
    def __init__(self, outputs: list[Output]) -> None:
        self._outputs = outputs

    def write(self, text: str) -> int:
        if not self._outputs or "text" not in self._outputs[-1]:
            self._outputs.append({"output_type": "stream", "name": "stdout", "text": ""})
        self._outputs[-1]["text"] += text
        return len(text)


def outputs_of(function: Callable[[], object]) -> list[Output]:
    """The outputs of a call, with its result last, as `@interact` would show them.

    A missing compiler or emulator is reported there, so that a book can be made without it.
    """
    from IPython import get_ipython
    from IPython.display import display
    from IPython.utils.capture import capture_output

    with capture_output(stdout=False, stderr=False):
        outputs: list[Output] = get_ipython().display_pub.outputs
        with redirect_stdout(_Printed(outputs)):
            try:
                result = function()
                if result is not None:
                    display(result)
            except MissingTool as missing:
                print(f"Left out, for want of a tool.\n{missing}")
    # Only a progress bar is transient.
    return [_as_stored(output) for output in outputs if not output.get("transient")]


def _as_stored(output: Output) -> Output:
    if "text" in output:
        return output
    metadata = output["metadata"] or {}
    return {"output_type": "display_data", "data": output["data"], "metadata": metadata}
