"""CITATION.cff agrees with the package and with the papers' references."""

import re
import tomllib

import yaml

from ringlab.papers import references
from support.paths import ROOT

CITATION = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())


def test_it_describes_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    cited = CITATION["title"], CITATION["version"], CITATION["license"]
    assert cited == (project["name"], project["version"], project["license"])


def test_it_cites_the_five_papers():
    cited = {entry["abbreviation"]: entry for entry in CITATION["references"]}
    assert list(cited) == list(references())
    for key, paper in references().items():
        entry = cited[key]
        names = [f"{one['given-names']} {one['family-names']}" for one in entry["authors"]]
        assert names == re.split(", | and ", paper.authors)
        assert (entry["title"], str(entry["year"])) == (paper.title, paper.year)
        assert entry.get("url", "") == paper.url
        for field in {"journal", "collection-title", "number", "start", "end"} & set(entry):
            assert str(entry[field]) in paper.venue
