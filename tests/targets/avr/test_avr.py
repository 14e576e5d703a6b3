"""The simulated ATmega1284: its counts, what it checks of every call, and anybody's program."""

import numpy as np
import pytest

from ringlab import Fault, InputError, MissingTool
from ringlab.errors import TooLarge
from ringlab.targets import cache
from ringlab.targets.avr import Avr, measure_elf, simulator
from ringlab.targets.library import Call
from ringlab.targets.tools import AVR_CC

FRAME = "in r28,0x3d $ in r29,0x3e $ subi r28,lo8({0}) $ sbci r29,hi8({0})"
FRAME += " $ out 0x3e,r29 $ nop $ out 0x3d,r28"
BROKEN = {
    "clr r7": "must restore r7,",
    "inc r1": "must restore r1,",
    "clr r29": "must restore r29,",
    "pop r0 $ pop r18 $ push r0 $ push r18 $ push r0": "must restore sp,",
    "movw r30,r24 $ std Z+16,r0": "wrote outside its output",
    "movw r26,r24 $ st -X,r0": "wrote outside its output",
    "movw r30,r22 $ st Z+,r0": "wrote outside its output",
    "sts 0x3000,r0": r"wrote outside its output.*\(address 0x3000\), at 0x\w+ \(f7\+0x0\)",
    "lds r0,0x4100": r"memory that is not there \(address 0x4100\)",
    "ldi r31,0x70 $ ijmp": "a jump to memory that holds no code",
    ".word 0x0001": "an undefined instruction",
    "1: rjmp 1b": "hung",
    "sleep": "halted",
    "1: push r0 $ rjmp 1b": "its stack reached its data",
    FRAME.format(16380): "its stack reached its data",
    FRAME.format(30000): "its stack reached its data",
}


def assembled(timeout=60, **bodies):
    text = "".join(
        f".global {name}\n.type {name}, @function\n{name}:\n{body}\nret\n.size {name}, . - {name}\n"
        for name, body in bodies.items()
    )
    return Avr({"lines.S": text}, timeout)


def observed(board, symbol="f", values=(0,)):
    """One call for each value, which fills its second argument."""
    buffers = {f"in{v}": np.full(16, v, np.uint8) for v in values} | {"out": np.zeros(16, np.uint8)}
    return board.observe([Call(symbol, ["out", f"in{v}"]) for v in values], buffers)


@pytest.fixture(scope="module")
def broken():
    return assembled(**{f"f{i}": code for i, code in enumerate(BROKEN)})


@pytest.mark.parametrize("code", BROKEN)
def test_a_fault_names_its_cause(broken, code):
    with pytest.raises(Fault, match=BROKEN[code]):
        observed(broken, f"f{list(BROKEN).index(code)}")


def test_a_hang_says_where():
    with pytest.raises(Fault, match=r"did not end within 0.2 seconds, at 0x\w+ \(f\+0x[24]\)"):
        observed(assembled(0.2, f="nop $ 1: nop $ rjmp 1b"))


def test_cycles_are_those_of_the_instruction_set():
    loop = "movw r26,r22 $ ldi r18,100 $ 1: mul r2,r3 $ ld r0,X+ $ dec r18 $ brne 1b $ clr r1"
    [cost] = observed(assembled(f=loop)).costs
    assert cost.cycles == 2 + 100 * (2 + 2 + 1 + 2) - 1 + 1 + 4
    assert (cost.instructions, cost.stack, cost.code, cost.basis) == (404, 2, 16, "simulated")


def test_a_half_written_stack_pointer_is_not_counted():
    # 0x40fa − 255 has a lower high byte and a higher low byte.
    body = f"push r28 $ push r29 $ push r0 $ {FRAME.format(255)} $ {FRAME.format(-255)}"
    [cost] = observed(assembled(f=f"{body} $ pop r0 $ pop r29 $ pop r28")).costs
    assert cost.stack == 2 + 3 + 255


def test_a_trace_is_the_cycles_outside_public_functions():
    leak = "movw r30,r22 $ ld r18,Z $ 1: dec r18 $ brne 1b"
    board = assembled(f=leak, public_g="rcall f", h="rcall public_g $ nop")
    assert observed(board, "f", (1, 2)).traces == [9, 12]
    seen = observed(board, "h", (1, 2))
    assert seen.traces == [8, 8]
    assert seen.costs[1].stages == {"h": 8, "public_g": 19}
    assert seen.costs[1].functions == {"h": 8, "public_g": 7, "f": 12}


def test_static_data_lasts_and_the_tape_takes_no_ram():
    source = """
        #include <stdint.h>
        static const __flash uint8_t squares[9] = {0, 1, 4, 9, 16, 25, 36, 49, 64};
        static uint16_t total = 1000;
        void f(uint16_t *out) { *out = total += squares[*(volatile uint8_t *)0x4b]; }
    """
    buffers = {name: np.zeros(1, np.uint16) for name in "xy"}
    buffers["tape"] = np.resize(np.array([3, 8], np.uint8), 20000)
    seen = Avr({"f.c": source}).observe([Call("f", [name, "tape"]) for name in "xy"], buffers)
    assert (seen.buffers["x"][0], seen.buffers["y"][0]) == (1009, 1073)
    assert [(cost.static, cost.tables) for cost in seen.costs] == [(2, 9)] * 2


def test_what_does_not_fit_says_so(broken):
    with pytest.raises(TooLarge, match="too large for 16 kB of RAM"):
        broken.run([Call("f0", ["x"])], {"x": np.zeros(2**14, np.uint8)})
    with pytest.raises(TooLarge, match="too large for 16 kB of RAM"):
        Avr({"f.c": "char x[20000]; void f(void) {}"}).run([Call("f", [])], {})


def test_a_missing_simulator_says_how_to_get_it(tmp_path, monkeypatch):
    (tmp_path / "include/simavr").mkdir(parents=True)
    (tmp_path / "include/simavr/sim_avr.h").write_text("#error simavr is not here\n")
    monkeypatch.setenv("RINGLAB_SIMAVR", str(tmp_path))
    with pytest.raises(MissingTool, match=r"libsimavr.* Install it with"):
        simulator.runner()


PROGRAM = """
    #include <avr/interrupt.h>
    #include <stdlib.h>
    volatile unsigned ticks;
    ISR(TIMER0_OVF_vect) { ticks++; }
    __attribute__((noinline, noclone)) void wait(unsigned char n) {
      __asm__ volatile("1: dec %0 $ brne 1b" : "+r"(n));
    }
    __attribute__((noinline)) void quit(void) { exit(0); }
    void unused(void) {}
    int main(void) {
      TCCR0B = 1, TIMSK0 = 1;
      sei();
      wait(100), wait(200), wait(240);
      while (ticks < 6) {}
      quit();
    }
"""


def program(device="atmega1284", source=PROGRAM):
    return cache.build(AVR_CC, [f"-mmcu={device}", "-O2"], {"main.c": source}, ".elf")


def test_a_function_of_anybodys_program_without_its_interrupts():
    found = measure_elf(program(), "wait")
    assert (found.calls, found.minimum, found.median, found.maximum) == (3, 303, 603, 723)
    assert (found.cycles, found.stack, found.static, found.code) == (543, 2, 0, 6)


def test_programs_that_cannot_be_measured():
    for path, symbol, message in [
        (program(), "quit", "ended inside quit"),
        (program(), "unused", "never called unused"),
        (program(), "wiat", "Did you mean wait"),
        (program("attiny45", "int main(void) {}"), "main", "avr25 family"),
        (simulator.runner(), "main", "not for the AVR|not an ELF file"),
    ]:
        with pytest.raises(InputError, match=message):
            measure_elf(path, symbol)
    with pytest.raises(Fault, match=r"did not end within 0\.2 seconds"):
        measure_elf(program(source=PROGRAM.replace("ticks < 6", "1")), "wait", 0.2)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for (;;) {}", r"hangs in a loop that never ends, at 0x\w+ \(f"),
        ("while (!(UCSR0A & 1 << RXC0)) {}", "did not end within"),
        ("volatile char frame[9000]; frame[0] = data[0];", "its stack reached its data"),
    ],
)
def test_a_program_that_hangs_or_runs_out_of_ram(body, message):
    source = f"""#include <avr/io.h>
        volatile char data[9000];
        __attribute__((noinline)) void f(void) {{ {body} }}
        int main(void) {{ f(); }}"""
    with pytest.raises(Fault, match=message):
        measure_elf(program(source=source), "f", 0.2)


@pytest.mark.parametrize("ending", ["for (;;) {}", '__asm__("cli $ sleep");'])
def test_the_other_ways_for_a_program_to_end(ending):
    source = '__attribute__((noinline)) void f(void) { __asm__("nop"); }'
    source += f"int main(void) {{ f(); {ending} }}"
    assert measure_elf(program(source=source), "f").cycles == 5
