"""Tell the browser that a widget's message is done, also when it came in during a cell.

A widget holds back its next message until the kernel reports "idle" for its last. ipykernel 7.4
leaves that report out when it handles a message beside a running cell, as often happens during Run
All. The widget would then be silent for good.
"""

from typing import Any


def always_report_idle(kernel: Any) -> None:
    """Make the kernel report "idle" also for a message that it handles beside a running cell."""
    dispatch = kernel.dispatch_shell

    async def dispatch_and_report(*message: Any, **options: Any) -> None:
        await dispatch(*message, **options)
        if options.get("concurrent"):
            kernel.send_response(kernel.iopub_socket, "status", {"execution_state": "idle"})

    kernel.dispatch_shell = dispatch_and_report
