"""A chain of tricks as text: `embed("x^64-1").cooley_tukey(2, layers=3)`.

The text reads as Python, so that it can be pasted after `Strategy(ring).`, but it is only parsed:
it can name tricks, integers, texts, lists, bilinear algorithms and further chains, and nothing
else.
"""

import ast
import json
import operator
import warnings
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ringlab.errors import InputError
from ringlab.report import excerpt
from ringlab.strategies.recording import TRICKS, RecordedFunction, TrickCall
from ringlab.transforms.bilinear_algorithms import Scheme

if TYPE_CHECKING:
    from ringlab.strategies.strategy import Strategy

_OWN = "then"


def _literal(value: Any) -> str:
    if value is None:
        return "None"
    if isinstance(value, Scheme):
        parts = value.name, value.evaluation, value.interpolation
        return f"Scheme.of({', '.join(map(_literal, parts))})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    try:
        return str(operator.index(value))
    except (TypeError, ValueError):
        return json.dumps(str(value), ensure_ascii=False)


def _call_text(call: TrickCall) -> str:
    if call.trick == _OWN:
        raise InputError("a trick of your own, given to then(), is code and cannot be written down")

    def text(value: Any) -> str:
        if not isinstance(value, RecordedFunction):
            return _literal(value)
        if call.trick == "separate":
            return _literal(list(dict(value.answers).values()))
        return ".".join(["lambda s: s", *calls(value.answers[0][1])])

    texts = list(map(text, call.arguments))
    texts += (f"{name}={text(value)}" for name, value in call.options.items())
    return f"{call.trick}({', '.join(texts)})"


def calls(strategy: "Strategy") -> list[str]:
    """One text for each trick."""
    return list(map(_call_text, strategy._calls))


def _refused(node: ast.AST, wanted: str) -> InputError:
    return InputError(f"expected {wanted}, not {excerpt(ast.unparse(node))}")


def _value(node: ast.expr) -> Any:
    """The value of one argument. A chain becomes a function that continues a strategy."""
    match node:
        case ast.Constant(int() | str() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
        case ast.List(items):
            return list(map(_value, items))
        case ast.Lambda(ast.arguments(args=[ast.arg("s")]), body):
            return partial(_follow, _parsed(body))
        case ast.Call(ast.Attribute(ast.Name("Scheme"), "of"), [_, _, _] as parts, []):
            return Scheme.of(*map(_value, parts))
    raise _refused(node, "an integer, a text, a list, Scheme.of(…) or a chain")


def _parsed(node: ast.expr) -> list[TrickCall]:
    """The calls in an expression such as `s.embed().karatsuba(2)`, from first to last."""
    match node:
        case ast.Name("s"):
            return []
        case ast.Call(ast.Attribute(earlier, name), arguments, options):
            known = TRICKS - {_OWN}
            if name not in known:
                raise InputError(
                    f"no trick is named {excerpt(name)}; there are {', '.join(sorted(known))}"
                )
            named = {str(one.arg): _value(one.value) for one in options}
            return [*_parsed(earlier), TrickCall(name, tuple(map(_value, arguments)), named)]
    raise _refused(node, "a trick such as cooley_tukey(2)")


def _follow(tricks: Iterable[TrickCall], strategy: "Strategy") -> "Strategy":
    if isinstance(strategy, int):
        raise InputError("separate takes a list of groups, and no chain")
    for call in tricks:
        strategy = getattr(strategy, call.trick)(*call.arguments, **call.options)
    return strategy


def follow(strategy: "Strategy", chain: str) -> "Strategy":
    """The strategy after the tricks of this text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tricks = _parsed(ast.parse(f"s.{chain}" if chain else "s", mode="eval").body)
        return _follow(tricks, strategy)
    except InputError:
        raise
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError(f"{excerpt(chain)} is no chain of tricks") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{excerpt(chain)} has the wrong arguments: {error}") from None
