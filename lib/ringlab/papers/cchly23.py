"""Our Neon kernels, and the KEMs on them, beside the tables of CCHLY23."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ringlab.errors import InputError
from ringlab.kem.scheme import Choice
from ringlab.kernels import stored
from ringlab.papers.caveats import caveats
from ringlab.papers.comparison import Comparison
from ringlab.papers.kems import MODEL_ERRORS, Match
from ringlab.papers.pairs import CyclePair
from ringlab.papers.records import Published, published
from ringlab.report import Table
from ringlab.resources import DATA
from ringlab.rings.ring import Ring
from ringlab.targets.measurement import Measurement

TARGET = "cortex-a72"
TIE, STAGE_TIE = MODEL_ERRORS[TARGET], 0.20
RULE = (
    "The model reads 3 to 9% low, so the mark is what the authors' own code gets in it. That "
    "comes from the model's calibration, and cannot be recomputed here. A gap within 10% is a tie."
)

# Our stages for each row of Tables 13 to 16, or for two rows that we cannot tell apart.
_RADER = {
    "Good-Rader-17": "good_rader_17",
    "Radix-(3, 2)": "radix_3_2",
    "Weighted-16x16": "weighted_16x16",
    "Radix-(3, 2) inverse": "radix_3_2_inverse",
    "Good-Rader-17 inverse": "good_rader_17_inverse",
}
_STAGES = {
    "good-rader-outer": _RADER,
    "good-rader-bruun": _RADER
    | {"CT": "ct", "Bruun": "bruun", "CT inverse": "ct_inverse", "Bruun inverse": "bruun_inverse"}
    | {"Weighted-8x8": "weighted_8x8", "Trinomial-8x8": "trinomial_8x8"},
    "good-thomas": {
        "NTT (×2)": "ntt_a ntt_b",
        "basemul": "basemul",
        "iNTT": "intt",
        "Rq_reduce": "rq_reduce",
    },
    "toeplitz-tc": {
        "tmvp_ittc5": "corner split_matrix_720_to_144",
        "tmvp_tc5": "split_vector_720_to_144",
        "tmvp_ittc3": "split_matrix_144_to_48",
        "tmvp_ittc32": "split_matrix_48_to_8",
        "tmvp_tc33": "split_vector_144_to_16",
        "tmvp2_8x8": "toeplitz_16x16",
        "tmvp_ttc33": "join_16_to_144",
        "tmvp_ttc5": "join_144_to_720",
    },
    "toom-cook": {
        "tc5": "evaluate_a_720_to_144 evaluate_b_720_to_144",
        "tc33": "evaluate_a_144_to_16 evaluate_b_144_to_16",
        "k2": "evaluate_a_16_to_8 evaluate_b_16_to_8",
        "schoolbook_8x8 + schoolbook_16x16": "schoolbook_8x8",
        "ik2": "interpolate_8_to_16",
        "itc33": "interpolate_16_to_144",
        "itc5": "interpolate_144_to_720",
    },
    "good-schoenhage-bruun": {
        "Good-Schönhage-3-2x2": "good_schoenhage_3_2",
        "Schönhage-3x2": "schoenhage_4x2",
        "Good-Schönhage-5x2": "good_schoenhage_5x2",
        "Radix-3": "radix_3",
        "Bruun": "bruun bruun_small",
        "Trinomial-8x8": "trinomial_8x8",
        "Bruun inverse": "bruun_inverse",
        "Schönhage-2x4 inverse": "schoenhage_2x4_inverse",
        "Good-Schönhage-2-3 inverse": "good_schoenhage_2_3_inverse rq_reduce",
    },
}
_TABLES = {"good-thomas": 14, "toeplitz-tc": 15, "toom-cook": 15, "good-schoenhage-bruun": 16}
# The Cortex-M4 multipliers that Tables 1 and 4 quote from ACC21 and KPC22, and our kernels.
_QUOTED = {
    (1, "pqm4"): "toom",
    (1, "ACC+21 (mixed radix)"): "mixed-radix-1530",
    (1, "ACC+21 (Good-Thomas)"): "good-1536",
    (4, "KRS19"): "toom",
    (4, "CHK+21"): "ntt",
    (4, "IKPC22"): "tmvp",
}
DIVIDED = "The code of ringlab divides the work into stages and routines in other places."
_CALLS = "This stage of ringlab has another number of calls, so only the totals compare."
_UNFOLDED = "The figure of ringlab leaves out that reduction too."
_MERGED = "In ringlab, schoolbook_8x8 makes all base products, and there is no schoolbook_16x16."


def ours(kernel: str, ring: str, small: bool = True) -> Measurement:
    """The stored figures of a Neon kernel."""
    return stored.needed(kernel, ring, TARGET, small)


@dataclass(frozen=True)
class Baseline:
    """A published multiplier, and the cycles that its authors' code takes in our model."""

    published: int
    source: str
    modelled: int
    ours: Measurement
    note: str = ""

    @property
    def verdict(self) -> str:
        gap = self.ours.cycles / self.modelled - 1
        words = f"{abs(gap):.0%} {'more' if gap > 0 else 'fewer'}"
        return f"{words}, a tie" if abs(gap) <= TIE else words


def marks(fresh: Iterable[Measurement] = ()) -> list[Baseline]:
    """The baselines of Table 8, and two later records, each with our kernel for its method.

    Our figures come from `fresh` where it has them, and are otherwise the stored ones.
    """
    now = {(one.kernel, Ring(one.ring).key): one for one in fresh}
    with (DATA / "calibration" / f"{TARGET}.csv").open(encoding="utf-8", newline="") as stream:
        return [
            Baseline(
                int(row["published"]),
                row["source"],
                int(row["authors_modelled"]),
                now.get((row["kernel"], row["ring"]))
                or ours(row["kernel"], row["ring"], row["small"] == "true"),
                row["note"],
            )
            for row in csv.DictReader(stream)
        ]


def table_8(found: Iterable[Baseline]) -> Table:
    found = list(found)
    rows = (
        {
            "ring": baseline.ours.ring,
            "kernel": baseline.ours.kernel,
            "published": baseline.published,
        }
        | {"authors' code, modelled": baseline.modelled, "ours, modelled": baseline.ours.cycles}
        | {"ours takes": baseline.verdict, "published in": baseline.source}
        for baseline in found
    )
    theirs = [value for value in published("CCHLY23", 8) if value.own]
    notes = [RULE, *caveats(theirs, [baseline.ours for baseline in found])]
    return Table(rows, "Cycles for one product on the Cortex-A72", "\n".join(notes))


@dataclass(frozen=True)
class StagePair:
    """Rows of Tables 13 to 16, each the total over its calls, and our cycles for the same work."""

    name: str
    theirs: list[Published]
    ours: float
    cost: Measurement

    @property
    def calls(self) -> int:
        """How often our kernel calls the functions of this stage."""
        if not self.cost.entries:
            raise InputError(f"the stored figures of {self.cost.kernel} have no counts of calls")
        names = _STAGES[self.cost.kernel][self.name].split()
        return int(sum(self.cost.entries[f"polymul_{name}"] for name in names))

    @property
    def published(self) -> float:
        return sum(value.number * (2 if "×2" in value.row else 1) for value in self.theirs)


def _stage_values(kernel: str, ring: str) -> list[Published]:
    values = published("CCHLY23", _TABLES.get(kernel, 13), kernel=kernel, scheme=ring)
    return [value for value in values if value.column in ("Total", ring)]


def stages(kernel: str, ring: str) -> Iterator[StagePair]:
    """The stages of this kernel beside the paper's, in the order of its table."""
    cost, values = ours(kernel, ring), _stage_values(kernel, ring)
    rows = [value.row.rpartition(": ")[2] for value in values]
    for name in sorted(_STAGES[kernel], key=lambda name: rows.index(name.split(" + ")[0])):
        theirs = [values[rows.index(row)] for row in name.split(" + ")]
        yield StagePair(
            name, theirs, sum(cost.stages[s] for s in _STAGES[kernel][name].split()), cost
        )


def stage_table(kernel: str, ring: str) -> Table:
    found, whole = list(stages(kernel, ring)), _stage_values(kernel, ring)[0]
    cost = found[0].cost
    lines = [(stage.name, stage.published, stage.ours) for stage in found]
    rest = whole.number - sum(s.published for s in found), cost.cycles - sum(s.ours for s in found)
    lines += [("in no row", *rest), ("whole call", whole.number, cost.cycles)]
    rows = (dict(zip(["stage", "published", "ours, modelled"], x, strict=True)) for x in lines)
    notes = caveats([whole, *(value for stage in found for value in stage.theirs)], [cost])
    return Table(rows, f"{kernel} for {ring}, against Table {whole.table}", "\n".join(notes))


def kem_matches(table: int) -> list[Match]:
    """The paper's own rows of Table 9 or 10, with our KEM on the same multipliers."""

    def kernel(value: Published) -> str:
        _, paired, second = value.row.removesuffix(")").partition(" (with ")
        return f"{value.kernel}+{second.lower()}" if paired else value.kernel

    values = published("CCHLY23", table)
    return [Match(value, Choice(TARGET, kernel(value))) for value in values if value.own]


def _stage_rows(stage: StagePair) -> Iterator[Comparison]:
    """Each row's total, and where it has them, its count of calls and its cycles for one."""
    for place, total in enumerate(stage.theirs):
        cells = {v.column: v for v in published("CCHLY23", total.table, row=total.row)}
        # Where one stage of ours stands for two rows, the first row gets all of it.
        cycles, calls = (stage.ours, stage.calls) if place == 0 else (0, 0)
        whole = Comparison(total, cycles, stage.cost, differences=(DIVIDED,), tie=STAGE_TIE)
        if len(stage.theirs) > 1:
            whole = replace(whole, differences=(_MERGED,), comparable=False)
        yield replace(whole, ours=round(cycles / calls)) if "×2" in total.row else whole
        if "Count" in cells:
            part = whole
            if whole.comparable and calls != cells["Count"].number:
                part = replace(whole, differences=(DIVIDED, _CALLS), comparable=False)
            yield replace(part, theirs=cells["Count"], ours=calls, tie=0)
            yield replace(part, theirs=cells["Cycles"], ours=round(cycles / max(calls, 1)))


def comparisons() -> Iterator[Comparison]:
    """The multipliers of Tables 1, 4 and 8, the KEMs, and the stages of Tables 13 to 16."""
    for (table, column), kernel in _QUOTED.items():
        [value] = published("CCHLY23", table, column=column, metric="cycles")
        cost = stored.needed(kernel, value.scheme, "cortex-m4")
        yield CyclePair(value, cost.cycles).compared(cost)
    for value in published("CCHLY23", operation="polymul", work="CCHLY23"):
        cost = ours(value.kernel, value.scheme)
        if value.table == "13":
            unfolded = cost.cycles - cost.stages["rq_reduce"]
            yield Comparison(value, unfolded, cost, differences=(_UNFOLDED,), tie=TIE)
        else:
            yield Comparison(value, cost.cycles, cost, tie=TIE)
        if value.table == "8":
            for stage in stages(value.kernel, value.scheme):
                yield from _stage_rows(stage)
    yield from (match.compared() for table in (9, 10) for match in kem_matches(table))
