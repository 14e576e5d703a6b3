"""A check of the folder that `ringlab init` writes."""

import json
import re


def _prose(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    return re.sub(r"```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$", "", text, flags=re.S)


def dead_links(folder):
    """The relative links of the notebooks and the manual that lead to no file."""
    return {
        target
        for page in (*folder.glob("*.ipynb"), *folder.glob("docs/*.md"))
        for target in re.findall(r"\]\(([^):#]+)[#)]", _prose(page))
        if not (page.parent / target).exists()
    }
