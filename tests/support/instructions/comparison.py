"""What the tables make of a snippet, beside what the rig's processor made of it."""

import random
from dataclasses import dataclass
from functools import partial

from ringlab.instructions.flags import CONDITIONS, Flags
from ringlab.instructions.stops import Unknown
from ringlab.prover.core.process import Process
from ringlab.symbolic.circuit import Circuit
from ringlab.symbolic.evaluation import Evaluation
from ringlab.symbolic.values import Form, unknown
from ringlab.symbolic.words import Word
from support.instructions.rigs import SCRATCH
from support.operands import extreme, narrow_span, number_of

SHAPES = [
    *[(8, "signed"), (16, "signed"), (32, "unsigned"), (64, "signed")],
    *[(16, "narrow"), (32, "narrow")],
]
"""The size and the kind of range of the unknowns that fill the registers and the memory."""
_STATES = 8
"""For each shape."""


@dataclass(frozen=True)
class Subject:
    """An instruction set, with the parts that its registers play in its snippets."""

    rig: type
    table: dict
    data: dict
    """The bits of each register that may be unknown. The flags and the scratch area may be too."""
    public: dict
    """The bits of each register that is always known, for counts and indices."""
    pointers: dict
    """Where in the scratch area each of these registers points."""
    snippets: list
    known_only: list
    """More snippets, which the table must refuse unless their operands are known."""


def _truths(negative, zero, carry, overflow):
    """Arm's conditions, from its manual."""
    truths = {}
    for name, opposite, truth in [
        ("eq", "ne", zero),
        ("hs", "lo", carry),
        ("cs", "cc", carry),
        ("mi", "pl", negative),
        ("vs", "vc", overflow),
        ("hi", "ls", carry and not zero),
        ("ge", "lt", negative == overflow),
        ("gt", "le", negative == overflow and not zero),
    ]:
        truths[name], truths[opposite] = int(truth), int(not truth)
    return truths


def _flag_values(rig, bit):
    """N, Z, C and V, given each bit of the processor's own word of flags."""
    own = {name: bit(place) for name, place in rig.flag_bits.items()}
    carry = own["carry"] if "carry" in own else 1 - own["borrow"]
    return own["negative"], own["zero"], carry, own["overflow"]


def observed(rig, state):
    """A state of the processor, with its flags as conditions."""
    flags = state["flags"]
    found = state | _truths(*_flag_values(rig, lambda place: flags >> place & 1))
    return found | {f"GE{i}": flags >> place & 1 for i, place in enumerate(rig.greater_bits)}


class Model:
    """Ringlab's machine, on the rig's own binary."""

    def __init__(self, rig):
        self.rig, self.machine = rig, Process(rig.image).machine

    def run(self, index, words):
        """From a word for each field, to the words and truth values that may have changed."""
        rig, machine, scratch = self.rig, self.machine, self.rig.symbols["scratch"]
        before = {name: word for name, word in words.items() if name in machine.widths}
        machine.registers |= before
        machine.memory.put(scratch, words["scratch"])
        machine.memory.stores.clear()

        def bit(place):
            return words["flags"].part(place, 1).unsigned

        flags = machine.flags = Flags(*(lambda x=x: x for x in _flag_values(rig, bit)))
        greater = machine.greater = [partial(bit, place) for place in rig.greater_bits]
        machine.pc = rig.symbols[f"snippet{index}"]
        if machine.link:
            machine.set_known(machine.link, machine.pc)
        while machine.pc != rig.symbols["back"]:
            machine.step()
        after = {n: machine.registers[n] for n in before if machine.registers[n] is not before[n]}
        if machine.memory.stores:
            after["scratch"] = machine.memory.load(scratch, 8 * SCRATCH)
        if machine.flags is not flags:
            after |= {name: self._truth(name) for name in CONDITIONS}
        if machine.greater is not greater:
            lanes = len(machine.greater)
            after |= {f"GE{i}": Word.of(machine.greater[i * lanes // 4](), 8) for i in range(4)}
        return after

    def _truth(self, condition):
        """None for one that the table does not follow, as after x86's products."""
        try:
            return Word.of(self.machine.flags.holds(condition), 8)
        except Unknown:
            return None


def mismatches(before, changes, real, value_of):
    """The fields in which the model's state is not the real one. Both states are `observed`."""
    ours = before | {name: word and number_of(word, value_of) for name, word in changes.items()}
    return {
        name: f"{value:#x}, not {real[name]:#x}"
        for name, value in ours.items()
        if value not in (None, real[name]) and name not in ("snippet", "flags")
    }


class _Shape:
    """A range for each lane of each field, and some states within those ranges."""

    def __init__(self, rng, subject, rig, lane, kind):
        self.spans = {}
        for name, bits in (subject.data | {"scratch": 8 * SCRATCH}).items():
            own = min(lane, bits)
            low = -(1 << own - 1) * (kind == "signed")
            full = low, low + (1 << own) - 1
            spans = [
                narrow_span(rng, own) if kind == "narrow" else full for _ in range(bits // own)
            ]
            self.spans[name] = own, spans
        settable = [*rig.flag_bits.values(), *rig.greater_bits]
        self.spans["flags"] = 1, [(0, int(place in settable)) for place in range(32)]
        self.lanes = [self._drawn(rng) for _ in range(_STATES)]
        self.known = {
            name: Word.pack([extreme(rng, -lane, 2 * lane) for _ in range(bits // 8)], 8)
            if bits > 64 or kind == "narrow"
            else Word.of(extreme(rng, 0, (1 << bits) - 1), bits)
            for name, bits in subject.public.items()
        }
        for name, offset in subject.pointers.items():
            self.known[name] = Word.of(rig.symbols["scratch"] + offset, rig.address_bits)
        self.words = [self._words(lanes) for lanes in self.lanes]

    def _drawn(self, rng):
        """Often the same lane of several registers is the same, as some extremes need."""
        shared, found = rng.getrandbits(32), {}
        for name, (_, spans) in self.spans.items():
            own = random.Random(shared) if rng.random() < 0.4 else rng
            found[name] = [extreme(own, *span) for span in spans]
        return found

    def _words(self, lanes):
        return self.known | {name: Word.pack(x, self.spans[name][0]) for name, x in lanes.items()}

    def unknowns(self):
        """A new circuit, the words of its unknowns, and those unknowns' values in each state."""
        circuit = Circuit()
        forms = {n: [unknown(circuit, *s) for s in spans] for n, (_, spans) in self.spans.items()}
        inputs = [
            {
                x.node: value
                for name, own in forms.items()
                for x, value in zip(own, lanes[name], strict=True)
                if isinstance(x, Form)
            }
            for lanes in self.lanes
        ]
        return circuit, self._words(forms), inputs


class Comparison:
    """All of a subject's snippets, run once on the processor from all states."""

    def __init__(self, subject, seed=0):
        self.subject, rng = subject, random.Random(seed)
        self.snippets = subject.snippets + subject.known_only
        pointers = dict.fromkeys(subject.pointers, subject.rig.address_bits)
        rig = self.rig = subject.rig(self.snippets, subject.data | subject.public | pointers)
        self.shapes = [_Shape(rng, subject, rig, *shape) for shape in SHAPES]
        self.words = [words for shape in self.shapes for words in shape.words]
        self.words = [{n: Word.of(x.known, x.bits) for n, x in one.items()} for one in self.words]
        states = [{name: word.known for name, word in one.items()} for one in self.words]
        self.before = [observed(rig, state) for state in states]
        self.records = rig.results(states)

    def _compared(self, index, state, changes, value_of):
        real = observed(self.rig, self.rig.unpacked(self.records[index, state]))
        if wrong := mismatches(self.before[state], changes, real, value_of):
            yield f"{self.snippets[index]}: from state {state}, {wrong}"

    def on_known_words(self, model, index):
        """Each difference, in words."""
        for state, words in enumerate(self.words):
            yield from self._compared(index, state, model.run(index, words), int)

    def on_unknown_words(self, model, index):
        for number, shape in enumerate(self.shapes):
            circuit, words, inputs = shape.unknowns()
            changes = model.run(index, words)
            for state, own in enumerate(inputs, number * _STATES):
                yield from self._compared(index, state, changes, Evaluation(circuit, own))
