"""The HTML that stands in for a widget in a saved notebook."""

from nbformat.v4 import new_output

from ringlab.notebook.stills import still


def test_each_kind_of_output_is_kept_in_order_and_text_stays_text():
    picture = {"image/png": "AAAA", "text/plain": 'A "tree"'}
    html = still(
        {"name": "<b>"},
        [
            new_output("stream", text="1 < 2"),
            new_output("display_data", picture, metadata={"image/png": {"width": 760}}),
            new_output("display_data", {"text/html": "<table></table>", "text/plain": "rows"}),
            new_output("display_data", {"image/svg+xml": "<svg/>"}),
            new_output("display_data", {"text/latex": "$a<b$"}),
            new_output("error", ename="InputError", evalue="<script>", traceback=[]),
        ],
    )
    parts = [
        "Shown for name = &lt;b&gt;.",
        "<pre>1 &lt; 2</pre>",
        '<img src="data:image/png;base64,AAAA" alt="A &quot;tree&quot;" width="760">',
        "<table></table>",
        "data:image/svg+xml;base64,PHN2Zy8+",
        "$a&lt;b$",
        "<pre>InputError: &lt;script&gt;</pre>",
    ]
    assert sorted(parts, key=html.index) == parts
