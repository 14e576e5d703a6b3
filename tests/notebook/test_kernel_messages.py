"""A browser sends a widget's next message only when the kernel has called the last one done."""

import tempfile

import pytest
from jupyter_client import KernelManager

from support.jupyterlab import PATIENCE


@pytest.mark.slow
def test_a_message_that_arrives_during_a_cell_is_called_done():
    sockets = tempfile.TemporaryDirectory()
    manager = KernelManager(kernel_name="python3", transport="ipc", ip=f"{sockets.name}/kernel")
    manager.start_kernel()
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE / 1000)
        # This cell ends only when the message has been handled.
        cell = client.execute(
            "import asyncio, comm, ringlab\n"
            "heard = asyncio.Event()\n"
            "comm.create_comm(comm_id='widget').on_msg(lambda _: heard.set())\n"
            "await heard.wait()"
        )
        move = client.session.msg("comm_msg", {"comm_id": "widget", "data": {}})
        done = []
        while cell not in done:
            message = client.get_iopub_msg(PATIENCE / 1000)
            if message["msg_type"] == "comm_open":
                client.shell_channel.send(move)
            if message["content"].get("execution_state") == "idle":
                done.append(message["parent_header"].get("msg_id"))
        assert move["msg_id"] in done
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
        sockets.cleanup()
