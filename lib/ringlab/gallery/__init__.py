"""Every figure and table, as files for papers and slides. docs/figures.md describes them."""

from ringlab.gallery.collection import all_costs, exhibits, write_figures

__all__ = ["all_costs", "exhibits", "write_figures"]
