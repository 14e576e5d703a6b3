"""Testing and proving a user's own kernel: `check("mul.S", "kyber768", "cortex-m4")`.

`checking.py` runs the parts in this order.

    building/    compiles the sources, and links them with a driver that makes the calls
    contract/    works out what the function must do, from the options and its prototype
    inputs/      chooses random and worst-case operands within that contract
    running/     makes the calls on the target, and traces their paths, addresses and stores
    abi/         checks that the calls keep the calling convention
    comparing/   compares the results with the right ones, and explains any difference
    proving.py   gives the same binary to the prover, and tries any input that it suspects
    verdict.py   holds what was found, and prints it as a report
"""

from ringlab.judge.checking import check
from ringlab.judge.finding import Finding
from ringlab.judge.verdict import Verdict

__all__ = ["Finding", "Verdict", "check"]
