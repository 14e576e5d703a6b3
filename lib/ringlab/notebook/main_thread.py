"""Run the callbacks of widgets on the thread that runs the cells.

JupyterLab sends a widget's messages to a subshell, which ipykernel 7 serves on another thread.
Sage's PARI works only on the thread that started it, and crashes on any other. The browser's
settings are out of our reach, so the kernel hands each such message over to its main thread.
"""

import asyncio
import threading
from typing import Any


def redirect_callbacks(kernel: Any) -> None:
    """Make the main thread handle every message of a widget.

    The subshell waits for that, so the messages keep their order. A control therefore answers only
    when the running cell has ended.
    """
    handle = kernel.shell_handlers["comm_msg"]

    async def handle_interruptibly(*message: Any) -> None:
        # These hooks let the stop button through, and take effect on the main thread only.
        kernel.pre_handler_hook()
        try:
            handle(*message)
        except KeyboardInterrupt:
            kernel.log.error("A widget's callback was interrupted.")
        finally:
            kernel.post_handler_hook()

    def hand_over(*message: Any) -> Any:
        if threading.current_thread() is threading.main_thread():
            return handle(*message)
        # The task inherits this thread's context, which says where the output belongs.
        task = handle_interruptibly(*message)
        return asyncio.run_coroutine_threadsafe(task, kernel.io_loop.asyncio_loop).result()

    kernel.shell_handlers["comm_msg"] = hand_over
