"""A JupyterLab with default settings, and a reader who works through a notebook in it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat

PATIENCE = 600_000  # milliseconds; the machine may be busy with other tests

NOTEBOOK = "jupyterapp.shell.currentWidget"
# It notes the requests that the kernel has yet to finish, the moves of controls, and all errors.
LISTEN = f"""() => {{
    window.heard = {{ pending: new Set(), moves: 0, errors: [] }};
    {NOTEBOOK}.sessionContext.session.kernel.anyMessage.connect((_, {{ msg, direction }}) => {{
        const kind = msg.header.msg_type, content = msg.content;
        if (direction == "send" && ["comm_msg", "execute_request"].includes(kind)) {{
            heard.pending.add(msg.header.msg_id);
            const state = content.data?.state ?? {{}};
            heard.moves += "value" in state || "index" in state;
        }}
        if (content.execution_state == "idle") heard.pending.delete(msg.parent_header.msg_id);
        if (["restarting", "dead"].includes(content.execution_state)) {{
            heard.errors.push("the kernel died");
            heard.pending.clear();
        }}
        if (kind == "error") heard.errors.push(`${{content.ename}}: ${{content.evalue}}`);
        if (content.name == "stderr") heard.errors.push(content.text);
    }});
}}"""


@contextmanager
def jupyterlab(folder):
    """Serve a folder, away from the user's settings. Yields the address and the token."""
    token, runtime = secrets.token_hex(), folder / "JUPYTER_RUNTIME_DIR"
    homes = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    variables = {
        **os.environ,
        **{name: str(folder / name) for name in homes},
        "CONDA_PREFIX": sys.prefix,
        "PATH": f"{Path(sys.prefix, 'bin')}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_TOKEN": token,
    }
    options = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser"
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not (found := [f for f in runtime.glob("jpserver-*.json") if f.stat().st_size]):
                assert server.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.2)
            yield json.loads(found[0].read_text())["url"], token
        finally:
            server.terminate()


class Reader:
    """Cells are numbered from 0, as in the notebook's file."""

    def __init__(self, page, path):
        self.page, self.path = page, path
        self._open()

    def _open(self):
        self.page.evaluate(
            """async path => {
                const panel = await jupyterapp.commands.execute("docmanager:open", { path });
                await panel.revealed;
                await panel.sessionContext.ready;
            }""",
            self.path.name,
        )
        self._wait(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status == 'idle'")
        self.page.evaluate(LISTEN)

    def _wait(self, condition):
        self.page.wait_for_function(f"() => {condition}", polling=200)

    def _command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)
        self._settle()

    def _settle(self):
        self._wait("heard.pending.size == 0")

    @property
    def errors(self):
        return self.page.evaluate("() => heard.errors")

    def cell(self, number):
        """The cell, scrolled into view, since JupyterLab draws no others."""
        self.page.evaluate(f"async n => {{ await {NOTEBOOK}.content.scrollToItem(n) }}", number)
        return self.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{number}']")

    def shown(self, number):
        """The text that the reader sees below a cell."""
        return self.cell(number).locator(".jp-Cell-outputArea").inner_text()

    def run_all(self):
        self._command("notebook:run-all-cells")

    def run(self, number, source=None):
        """Run a cell, after typing `source` over it."""
        self.page.evaluate(
            f"""([number, source]) => {{
                const notebook = {NOTEBOOK}.content;
                notebook.deselectAll();
                notebook.activeCellIndex = number;
                if (source) notebook.activeCell.model.sharedModel.setSource(source);
            }}""",
            [number, source],
        )
        self._command("notebook:run-cell")

    def controls(self, number):
        widget = self.cell(number).locator(".widget-interact")
        widget.wait_for()
        kinds = ".noUi-handle, select, input[type=checkbox], .widget-toggle-buttons"
        widget.locator(kinds).first.wait_for()
        return widget.locator(kinds).all()

    def move(self, control):
        """Give a control a neighbouring value, and wait for its callback to end."""
        moves = self.page.evaluate("() => heard.moves")
        if control.get_attribute("role") == "slider":
            now, most = (float(control.get_attribute(f"aria-value{x}")) for x in ("now", "max"))
            control.press("ArrowLeft" if now == most else "ArrowRight")
        elif options := control.locator("option").count():
            control.select_option(index=(control.evaluate("e => e.selectedIndex") + 1) % options)
        elif control.get_attribute("type") == "checkbox":
            control.click()
        else:
            control.locator("button:not(.mod-active)").first.click()
        self._wait(f"heard.moves > {moves}")
        self._settle()

    def save(self):
        """The notebook as it is then on the disk."""
        self._command("docmanager:save")
        return nbformat.read(self.path, as_version=4)

    def close(self):
        self.page.evaluate(
            f"""async () => {{
                const panel = {NOTEBOOK};
                await panel.sessionContext.shutdown();
                panel.dispose();
            }}"""
        )

    def save_and_reopen(self):
        """As on the next day: the kernel that made the widgets is gone."""
        self.save()
        self.close()
        self._open()
