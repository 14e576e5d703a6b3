"""Instructions that run here, and may do something else on another Arm processor or system."""

import re
from collections.abc import Iterator

from ringlab.judge.building.program import LinkedProgram
from ringlab.judge.finding import Finding
from ringlab.judge.inputs.suite import Suite

_WRITEBACK = re.compile(r"ld\S* (?P<loaded>[^\[{]*)\[[rxw](?P<base>\d+)[^\]]*\](!|, .*)")
_WRITES_X18 = re.compile(r"(?!st|cmp|cmn|tst|cb|tb|ccm)\w+ [xw]18\b|ldp \w+, [xw]18\b")


def unpredictable(program: LinkedProgram, suite: Suite, ran: list[int]) -> Iterator[Finding]:
    """Find the loads that write their new address back to a register that they also load."""
    for pc in filter(program.is_assembly, ran):
        load = _WRITEBACK.fullmatch(program.instruction(pc).replace("lr", "r14"))
        if load and re.search(rf"\b[rxw]{load['base']}\b", load["loaded"]):
            where = program.where(pc)
            message = "an unpredictable instruction: it writes its address back to a register "
            message += f"that it also loads, so processors may differ from the emulator, at {where}"
            yield suite.finding("unpredictable", message, 0, where)


def reserved_register(program: LinkedProgram, ran: list[int]) -> list[str]:
    """A note, if assembly writes to x18. Compiled code is left out: a compiler knows the rule."""
    for pc in filter(program.is_assembly, ran):
        if _WRITES_X18.match(program.instruction(pc)):
            where = program.where(pc)
            return [
                f"It writes to x18, which Linux allows and Apple's systems reserve, at {where}."
            ]
    return []
