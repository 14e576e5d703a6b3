"""A verdict on somebody's own kernel: `check("mul.S", "kyber768", "cortex-m4")`."""

from ringlab.judge.checking import check
from ringlab.judge.finding import Finding
from ringlab.judge.verdict import Verdict

__all__ = ["Finding", "Verdict", "check"]
