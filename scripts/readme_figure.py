"""Measure good-1536 afresh, and redraw the figure that the README opens with."""

from pathlib import Path

from ringlab import Kernel
from ringlab.figures.papers import against_acc21

ROOT = Path(__file__).resolve().parents[1]

if __name__ == "__main__":
    ours = Kernel.named("sntrup761", "good-1536", "cortex-m4", small=True).measure()
    [path] = against_acc21(ours).save(ROOT / "docs" / "figures", ".svg")
    print(f"Rewrote {path.relative_to(ROOT)}")
