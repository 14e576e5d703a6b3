"""Attempts to get a wrong `proved` out of the trusted core."""

import sys
from dataclasses import replace
from functools import cache
from itertools import product
from math import inf, log2

import numpy as np
import pytest

from ringlab.prover.core import process
from ringlab.prover.core.algebra import DigitRelation, Hints, LiftHint
from ringlab.prover.core.contract import Buffer, Contract, Operand
from ringlab.prover.core.decision import decide
from ringlab.prover.core.image import Image
from ringlab.prover.core.polynomials import Polynomials, levels
from ringlab.prover.core.process import CallStopped
from ringlab.prover.core.residues import Residues
from ringlab.prover.core.specifications import Products
from ringlab.symbolic.circuit import Circuit, Kind
from ringlab.symbolic.division import floor
from ringlab.symbolic.values import unknown
from ringlab.targets import cache as kernel_cache
from ringlab.targets import host
from ringlab.targets.cortex_m4.board import assembled
from ringlab.targets.elf import Elf
from ringlab.targets.tools import CC

HALVING = """mla r2, r1, r1, r1; asr r4, r2, #1; add r3, r3, r4, lsl #1; sub r3, r2"""
"""It adds 2·floor(x / 2) − x for x = a² + a, which is even."""
REDUCTION = "ldr r1, =16711935; smmulr r1, r1, r3; movw r4, #257; mls r3, r1, r4, r3"
"""Barrett's, modulo 257."""
HIGH_HALVES = """movw r1, #65363; mul r1, r3; sxth r1, r1; movw r2, #379; mul r1, r2
    mvn r2, #30; mul r3, r2; asr r3, #16; sub r3, r3, r1, asr #16"""
"""Montgomery's product by 2¹⁶ ≡ −31 modulo 379, as the difference of two high halves."""
# Each of these gets a[0]·b[0] in r3, a[0] in r1 and b[0] in r2. What it leaves in r3 is its result.
THUMB = {
    "right": "",
    "halves_an_even_number": HALVING,
    "two_too_many": f"{HALVING}; add r3, #2",
    "rounded_down": "asr r3, #1; lsl r3, #1",
    "lifted": f"lsl r3, r1, #4; {REDUCTION}; mul r3, r2; mvn r1, #15; mul r3, r1; {REDUCTION}",
    "by_high_halves": HIGH_HALVES,
    "top_bit_if_both_odd": "add r3, r3, r3, lsl #10",
    "cube_less_itself": "mul r2, r1, r1; mul r2, r1; sub r2, r1; add r3, r2",
    "rarely_off": """ldr r1, [r12]; .irp i, 1, 2, 3, 4
        ldr r2, [r12, #4 * \\i]; mul r1, r2
        .endr; mla r3, r1, r4, r3""",
    "high_degree": ".rept 6; mul r1, r1; .endr; add r3, r3, r1, lsl #11",
    "off_at_one_point": "cmp r1, #77; it eq; addeq r3, #1",
    "on_the_stack": "push {r3}; pop {r3}",
    "below_the_stack": "str r3, [sp, #-4]; ldr r3, [sp, #-4]",
    "below_it_in_a_block": "cmp r0, r0; itt eq; streq r3, [sp, #-4]; ldreq r3, [sp, #-4]",
    "popped_twice": "push {r3}; pop {r3}; sub sp, #4; pop {r3}",
    "adds_to_its_output": "ldr r1, [r0]; add r3, r1",
    "adds_a_stray_register": "vmov r1, s0; add r3, r1",
    "reads_past_a": "ldr r1, [r12, #4]; add r3, r1",
    "loses_r5": "mov r5, #0",
    "loses_half_of_s31": "vmov r1, s31; uxth r1, r1; vmov s31, r1",
    "loses_sp": "pop {r4}; sub sp, #8; str r3, [r0]; bx lr",
    "writes_a": "str r1, [r12]",
    "writes_past_c": "str r3, [r0, #4]",
    "writes_the_callers_frame": "str r3, [sp, #4]",
    "branches": "cbz r1, 1f; nop; 1:",
    "indexes": "and r1, #4; ldr r1, [r12, r1]",
    "divides": "sdiv r1, r1, r2",
    "endless": "1: add r3, r1; add r1, r3; b 1b",
    "sets_a_flag": "ldr r1, =word; ldr r2, [r1]; mov r2, #1; str r2, [r1]",
    "wrong_the_second_time": "ldr r1, =word; ldr r2, [r1]; add r3, r2; mov r2, #1; str r2, [r1]",
    "accumulates": "ldr r1, =word; ldr r2, [r1]; add r3, r2; str r3, [r1]",
    "wrong_after_256_calls": "ldr r1, =word; ldr r2, [r1]; add r3, r3, r2, lsr #8; add r2, #1\n"
    "str r2, [r1]",
}
X86 = {
    "right": "",
    "red_zone": "mov [rsp - 128], eax; mov eax, [rsp - 128]",
    "past_the_red_zone": "mov [rsp - 132], eax; mov eax, [rsp - 132]",
    "copies": "mov [rdi], eax; COPY; mov eax, [rdi]",
    "register_across_a_call": "mov r8d, eax; COPY; mov eax, r8d",
    "red_zone_across_a_call": "mov [rsp - 64], eax; COPY; mov eax, [rsp - 64]",
    "flags_across_a_call": "mov [rdi], eax; cmp eax, eax; COPY; mov eax, [rdi]; cmovne eax, ecx",
    "aligns_its_stack": "mov rcx, rsp; and rcx, -32; vmovdqa [rcx - 32], ymm0",
    "takes_its_stack_as_aligned": "vmovdqa [rsp - 56], ymm0",
    "takes_it_the_other_way": "vmovdqa [rsp - 40], ymm0",
    "adds_the_canary": "add eax, fs:[0x28]",
    "checks_the_canary": "mov rdx, fs:[0x28]; push rdx; pop rcx; sub rcx, fs:[0x28]; jne .",
    "adds_what_a_constructor_set": "add eax, [rip + number]",
    "calls_a_chosen_function": "push rax; call chosen@PLT; pop rax",
}
X86_FRAME = """.intel_syntax noprefix
.macro COPY; push rdi; mov rsi, rdi; mov edx, 4; call memmove@PLT; pop rdi; .endm
.bss; number: .long 0
.section .init_array, "aw"; .quad constructor
.section .note.GNU-stack, ""
.text
constructor: mov dword ptr [rip + number], 1; ret
.global chosen; .type chosen, @gnu_indirect_function
chosen: lea rax, [rip + spoils]; ret
spoils: inc dword ptr [rsp + 8]; ret
"""


@cache
def thumb_image():
    frame = """push {{r4}}; mov r4, #1024; mov r12, r1; ldr r1, [r1]; ldr r2, [r2]; mul r3, r1, r2
        {}
        str r3, [r0]; pop {{r4}}"""
    bodies = {name: frame.format(text) for name, text in THUMB.items()}
    return Image.of(assembled(**bodies, data=".bss; word: .space 4; .text").elf)


@cache
def x86_image():
    if not (host.IS_X86 and sys.platform == "linux"):
        pytest.skip("it needs a compiler for x86-64 Linux")
    text = X86_FRAME + "".join(
        f".global {name}; {name}: mov eax, [rsi]; imul eax, [rdx]\n{body}\nmov [rdi], eax; ret\n"
        for name, body in X86.items()
    )
    return Image.of(Elf(kernel_cache.build(CC, ["-shared"], {"lines.S": text}, ".so")))


def contract(symbol, q=2048, top=100, **changes):
    """The product of two numbers in −top..top."""
    plain = Contract(
        symbol,
        ("c", "a", "b"),
        q,
        n=1,
        length=1,
        stride=1,
        operands=dict.fromkeys("ab", Operand((-top, top))),
        buffers={"c": Buffer(32), "a": Buffer(32, holds="a"), "b": Buffer(32, holds="b")},
        output="c",
        output_range=None,
        specification=Products(1, (0, 1)),
    )
    return replace(plain, **changes)


def decided(contract, hints=lambda _: Hints(), image=thumb_image, deadline=inf):
    return decide(image(), contract, lambda algebra: [hints(algebra.execution)], deadline)


@pytest.mark.parametrize("q", [3, 9, 2048, 3329, 6 * 3329, 2**32 - 5, 2**32])
def test_a_right_product_is_proved_and_a_wrong_one_is_not(q):
    assert decided(contract("right", q)).proved
    assert decided(contract("off_at_one_point", q)).incongruent == 0


def test_a_product_that_can_overflow_is_not_proved():
    assert decided(contract("right", 3329, top=46340)).proved
    assert decided(contract("right", 3329, top=46341)).incongruent == 0


@pytest.mark.parametrize("short", [(-9999, 10000), (-10000, 9999)])
def test_the_output_range_is_checked_at_both_ends(short):
    assert decided(contract("right", output_range=(-10000, 10000))).proved
    assert decided(contract("right", output_range=short)).outside == 0


@pytest.mark.parametrize(
    ("top", "limits", "proved"),
    [
        (20, (-189, 189), True),
        (20, (-188, 189), False),
        (20, (-189, 188), False),
        (40, (-189, 189), False),
    ],
)
def test_a_range_that_only_its_integers_show_is_proved_and_no_less(top, limits, proved):
    decision = decided(contract("by_high_halves", 379, top, output_range=limits))
    assert (decision.proved, decision.outside) == (proved, None if proved else 0)


@pytest.mark.parametrize(
    ("symbol", "right", "wrong"),
    [("top_bit_if_both_odd", 1024, 2048), ("cube_less_itself", 3, 9), ("cube_less_itself", 6, 12)],
)
def test_the_whole_modulus_is_tested(symbol, right, wrong):
    assert decided(contract(symbol, right)).proved
    assert decided(contract(symbol, wrong)).incongruent == 0


@pytest.mark.slow
@pytest.mark.parametrize("q", [2048, 3])
def test_a_difference_that_few_points_show_is_always_caught(q):
    """It adds 1024 times the product of five coefficients, which is mostly 0 modulo q."""
    operands = {"a": Operand((-3, 3), polynomials=5), "b": Operand((-3, 3), polynomials=5)}
    first = FirstProduct()
    for _ in range(30):
        decision = decided(contract("rarely_off", q, operands=operands, specification=first))
        assert decision.incongruent == 0
    assert decided(contract("right", q, operands=operands, specification=first)).proved


class FirstProduct:
    degree, rows = 2, 1

    def at(self, operands, residues):
        return residues.reduced(operands["a"][:1] * operands["b"][:1])


@pytest.mark.parametrize(("modulus", "prime"), [(2048, 2), (3, 3), (9, 3), (3329, 3329)])
@pytest.mark.parametrize("degree", [1, 2, 5])
def test_there_are_enough_points_for_a_product_of_variables(modulus, prime, degree):
    missed = 1 - (1 - 1 / prime) ** degree
    assert Residues(modulus).points(degree) * log2(missed) < -139


def test_a_degree_that_is_too_high_is_not_tested():
    assert "degree" in decided(contract("high_degree", top=1)).undecided


def exact(remainder):
    def hints(execution):
        nodes = execution.process.circuit.nodes
        indices = [node.index for node in nodes if node.kind is Kind.QUOTIENT]
        assert indices
        return Hints(dict.fromkeys(indices, remainder))

    return hints


@pytest.mark.parametrize("q", [2048, 3329])
def test_a_division_must_be_exact_as_hinted(q):
    assert decided(contract("halves_an_even_number", q), exact(0)).proved
    assert not decided(contract("halves_an_even_number", q), exact(1)).proved
    assert "exact" in decided(contract("rounded_down", q), exact(0)).undecided


def test_a_hinted_remainder_must_be_less_than_its_divisor():
    assert not decided(contract("two_too_many"), exact(2)).proved


def test_an_exact_division_may_not_spoil_bits_that_are_tested():
    def undecided(lost):
        hints = exact(0)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Polynomials, "lost_bits", lambda self, _: np.full(self.size, lost))
            return decided(contract("halves_an_even_number", 2**16), hints).undecided

    assert undecided(16) == ""
    assert "too few bits" in undecided(17)


def test_exact_divisions_in_a_row_lose_all_their_bits():
    circuit = Circuit()
    x, y = (unknown(circuit, 0, 999) for _ in range(2))
    first = floor(x, 2)
    second = floor(first * y, 3)
    hints = dict.fromkeys([first.node.index, second.node.index], 0)
    total = second + first
    polynomials = Polynomials(levels(circuit), len(circuit.nodes), Residues(2048), hints)
    assert polynomials.lost_bits({})[total.node.index] == 5
    assert polynomials.degrees({})[total.node.index] == 2


def lift(*moduli, change=0, products=None):
    def hints(execution):
        relation = DigitRelation(0, (execution.outputs[0] + change,), (1,))
        own = products or execution.contract.specification
        return Hints(lift=LiftHint(own, execution.operands, moduli, [relation]))

    return hints


def spanning(top):
    """Products in −top..top, which the kernel finds as −16·(16a)·b modulo 257."""
    return contract("lifted", 7, operands={"a": Operand((-top, top)), "b": Operand((-1, 1))})


def test_a_lift_is_proved_up_to_its_modulus_and_no_further():
    assert not decided(spanning(128)).proved
    assert decided(spanning(128), lift(257)).proved
    assert "too small" in decided(spanning(129), lift(257)).undecided


@pytest.mark.parametrize("hints", [lift(263), lift(257, 3), lift(257, change=7), lift()])
def test_a_false_lift_is_rejected(hints):
    assert not decided(spanning(140), hints).proved


def test_a_negative_modulus_does_not_pass_untested():
    with pytest.raises(ValueError, match="positive"):
        decided(spanning(140), lift(-1001))


def test_a_weight_does_not_bound_the_products_of_longer_polynomials():
    operands = dict.fromkeys("ab", Operand((-1, 1), weight=1, polynomials=2))

    def spans(algebra):
        found.extend(algebra.product_spans(Products(2, None), algebra.execution.operands))
        return []

    found = []
    decide(thumb_image(), contract("right", operands=operands), spans, inf)
    assert found[1] == (-2, 2)


@pytest.mark.parametrize("symbol", ["on_the_stack", "sets_a_flag"])
def test_harmless_use_of_memory_is_proved(symbol):
    assert decided(contract(symbol)).proved


@pytest.mark.parametrize(
    "symbol",
    [
        *["below_the_stack", "below_it_in_a_block", "popped_twice", "adds_to_its_output"],
        *["adds_a_stray_register", "reads_past_a", "wrong_the_second_time", "accumulates"],
    ],
)
def test_a_result_may_not_rest_on_what_could_be_anything(symbol):
    assert decided(contract(symbol)).incongruent == 0


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        ("loses_r5", "r5 is not known to be restored"),
        ("loses_half_of_s31", "s31 is not known to be restored"),
        ("loses_sp", "stack pointer that is not restored"),
        ("writes_a", "not its own"),
        ("writes_past_c", "not its own"),
        ("writes_the_callers_frame", "not its own"),
        ("branches", "a path that depends"),
        ("indexes", "an address that depends"),
        ("divides", "a division that depends"),
        ("wrong_after_256_calls", "still changing"),
    ],
)
def test_a_breach_stops_the_proof(symbol, reason):
    with pytest.raises(CallStopped) as stopped:
        decided(contract(symbol))
    assert reason in str(stopped.value.reason)


@pytest.mark.parametrize(
    ("limit", "deadline", "reason"),
    [("MOST_INSTRUCTIONS", inf, "instructions"), ("MOST_NODES", inf, "values"), (None, 0, "time")],
)
def test_each_limit_ends_an_endless_loop(limit, deadline, reason, monkeypatch):
    if limit:
        monkeypatch.setattr(process, limit, 300)
    with pytest.raises(CallStopped) as stopped:
        decided(contract("endless"), deadline=deadline)
    assert reason in str(stopped.value.reason)


def is_proved_on_x86(symbol):
    try:
        return decided(contract(symbol, 256), image=x86_image).proved
    except CallStopped:
        return False


@pytest.mark.parametrize("symbol", X86)
def test_a_shared_library_may_rely_only_on_what_the_system_promises(symbol):
    right = symbol in ("right", "red_zone", "copies", "aligns_its_stack", "checks_the_canary")
    assert is_proved_on_x86(symbol) == right


def schoolbook(a, b, modulus):
    c = [0] * (2 * len(a) - 1)
    for (i, x), (j, y) in product(enumerate(a), enumerate(b)):
        c[i + j] += x * y
    while modulus and len(c) > len(a):
        top = c.pop()
        for degree, coefficient in enumerate(modulus[:-1], len(c) - len(a)):
            c[degree] -= top * coefficient
    return c


MODULI = [None, (1, 0, 0, 1), (-1, -1, 0, 1), (1, 1, 1, 1), (-7, 2, -3, 1)]


@pytest.mark.parametrize("modulus", MODULI)
@pytest.mark.parametrize("q", [3, 2048, 2**32 - 1, 2**32])
def test_a_matrix_of_products_is_the_schoolbook_one(modulus, q):
    rng, residues = np.random.default_rng(0), Residues(q)
    a, b = (q - 1 - rng.integers(min(q, 100), size=size) for size in [(2, 4, 3), (4, 3)])
    operands = {name: residues.of(x.ravel().tolist())[:, None] for name, x in [("a", a), ("b", b)]}
    found = Products(3, modulus, rows=2, columns=4).at(operands, residues)
    terms = [
        [schoolbook(x, y, modulus) for x, y in zip(row, b.tolist(), strict=True)]
        for row in a.tolist()
    ]
    wanted = [sum(column) % q for row in terms for column in zip(*row, strict=True)]
    assert [x % q for x in found[:, 0].tolist()] == wanted
    apart = Products(3, modulus, rows=2, columns=4, apart=True).at(operands, residues)
    assert [x % q for x in apart[:, 0].tolist()] == [x % q for x in np.array(terms, object).flat]


@pytest.mark.parametrize("modulus", MODULI)
@pytest.mark.parametrize(("a", "b"), [((-2, 2), (-1, 1)), ((0, 3), (-1, 1)), ((-3, 1), (0, 2))])
@pytest.mark.parametrize("weight", [None, 1, 2])
def test_the_spans_of_a_product_hold_all_its_extremes(modulus, a, b, weight):
    """Either operand may be the one with the weight."""
    spans = Products(3, modulus, columns=2).spans(a, b, weight)
    for x, y in product(product({*a, 0}, repeat=3), product({*b, 0}, repeat=3)):
        if min(3 - x.count(0), 3 - y.count(0)) <= (weight or 3):
            pairs = zip(schoolbook(x, y, modulus), spans, strict=True)
            assert all(low <= 2 * c <= high for c, (low, high) in pairs)
    apart = Products(3, modulus, rows=3, columns=2, apart=True).spans(a, b, weight)
    assert [(2 * low, 2 * high) for low, high in apart] == spans * 6
