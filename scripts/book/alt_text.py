"""A Sphinx extension. myst-nb takes alt text from a cell; ours is in each output's metadata."""

from typing import Any

from myst_nb.core.render import MimeData, NbElementRenderer  # type: ignore[import-untyped]
from sphinx.application import Sphinx

_render_image = NbElementRenderer.render_image


def _with_alt(self: NbElementRenderer, data: MimeData) -> list[Any]:
    images: list[Any] = _render_image(self, data)
    for image in images:
        # Without this, the alt text would be the file's temporary path.
        image["alt"] = data.output_metadata.get(data.mime_type, {}).get("alt", "")
    return images


def setup(app: Sphinx) -> None:
    # A renderer can be replaced only through an installed entry point, hence the patch.
    NbElementRenderer.render_image = _with_alt
