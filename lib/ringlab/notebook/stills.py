"""A still copy of what each `@interact` shows, which is saved with the notebook.

By default JupyterLab saves a widget as a bare reference into the running kernel. So a reopened
notebook has "model not found" in place of the widget's pictures. Here an ordinary output follows
each widget, and is kept equal to it. A style sheet shows the widget while it is alive, and the
still otherwise.
"""

from base64 import b64encode
from collections.abc import Mapping
from html import escape
from typing import Any

STILL = "ringlab_still"
"""The key that marks a still in its output's metadata."""

_DEAD = ".jp-OutputArea-child:not(:has(.widget-interact))"
_LIVE = ".jp-OutputArea-child:has(.widget-interact)"
_STYLE = f"""<style>
.ringlab-still {{ display: none }}
{_DEAD} + * .ringlab-still {{ display: block }}
{_DEAD}:has(+ * .ringlab-still), {_LIVE} + :has(.ringlab-still) {{ display: none }}
</style>"""


def as_html(output: Mapping[str, Any]) -> str:
    """One output of a callback, in the richest form that HTML can hold."""
    if output["output_type"] == "error":
        return f"<pre>{escape(output['ename'])}: {escape(output['evalue'])}</pre>"
    data = output.get("data", {})
    text = escape(output.get("text") or data.get("text/plain", ""))
    if "text/html" in data:
        return f"<div>{data['text/html']}</div>"
    for kind in "image/png", "image/jpeg", "image/svg+xml":
        if kind in data:
            image = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            width = output.get("metadata", {}).get(kind, {}).get("width")
            size = f' width="{escape(str(width))}"' if width else ""
            return f'<div><img src="data:{kind};base64,{image}" alt="{text}"{size}></div>'
    if "text/latex" in data:
        return f"<div>{escape(data['text/latex'])}</div>"
    return f"<pre>{text}</pre>"


def still(settings: Mapping[str, Any], outputs: list[Mapping[str, Any]]) -> str:
    """The HTML for a callback's outputs, under the values of its controls."""
    values = ", ".join(f"{name} = {value}" for name, value in settings.items())
    caption = ""
    if values:
        text = f"Shown for {escape(values)}. Run the notebook to move the controls."
        caption = f"<p><i>{text}</i></p>"
    shown = "".join(map(as_html, outputs))
    return f'{_STYLE}<div class="ringlab-still">{caption}{shown}</div>'


def _show(widget: Any) -> None:
    from IPython.display import DisplayHandle, publish_display_data

    def bundle() -> dict[str, str]:
        return {"text/html": still(widget.kwargs, widget.out.outputs)}

    # An untrusted notebook shows a widget's plain text, and the still says all there is to say.
    publish_display_data(widget._repr_mimebundle_() | {"text/plain": ""})
    handle = DisplayHandle()
    options = {"raw": True, "metadata": {STILL: True}}
    handle.display(bundle(), **options)
    # The browser collects a callback's outputs, and reports them back to the kernel.
    widget.out.observe(lambda _: handle.update(bundle(), **options), "outputs")


def show_with_interacts(shell: Any) -> None:
    """From now on, follow every `@interact` that the shell displays with its still."""
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type_by_name("ipywidgets.widgets.interaction", "interactive", _show)
