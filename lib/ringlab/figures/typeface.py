"""A small cut of Matplotlib's typeface, for files that embed it.

Every PDF parses its whole font again, and with 6,000 glyphs that is most of the time it takes.
"""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib import get_data_path
from matplotlib.font_manager import FontEntry, fontManager

_NAME = "DejaVu Sans Basic"
_LETTERS = [*range(0x20, 0x7F), *map(ord, "§×ßäöü–−")]


@cache
def basic() -> str:
    """Make the cut for this process, and return the name of its family.

    Letters that it lacks come from the whole font.
    """
    folder = tempfile.mkdtemp(prefix="ringlab-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    options = subset.Options(hinting=False, legacy_kern=True, recommended_glyphs=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    for name, weight in ("DejaVuSans.ttf", 400), ("DejaVuSans-Bold.ttf", 700):
        with subset.load_font(Path(get_data_path(), "fonts", "ttf", name), options) as font:
            cutter = subset.Subsetter(options)
            cutter.populate(unicodes=_LETTERS)
            cutter.subset(font)
            font.save(Path(folder, name))
        fontManager.ttflist.append(FontEntry(str(Path(folder, name)), name=_NAME, weight=weight))
    return _NAME
