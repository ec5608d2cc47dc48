#!/usr/bin/env python3
"""Record Python's answers for the IR's operators: operators.py > operators.jsonl.

Needs Jinja2 and setuptools. Each line is [operator, arguments, answer], and a
null answer is an error.
"""
import base64
import json
import operator
import os.path
import re
import shlex
from collections.abc import Callable

from jinja2.filters import do_int
from setuptools._distutils.version import LooseVersion

Value = bool | int | str | list[str]


def version_order(a: str, b: str) -> int:
    x, y = LooseVersion(a).version, LooseVersion(b).version
    return (x > y) - (x < y)


def each(*values: Value) -> list[tuple[Value, ...]]:
    return [(value,) for value in values]


os.environ.clear()
os.environ.update(HOME="/home/me/", SHADE="dark $HOME", EMPTY="")
HOSTILE = "it's \"$(exit 1)\" `x` \\n & %s * [a-z] -n\n\n"
SPACE = " \t\n\r\v\f\x1c\x1d\x1e\x1f\x85\xa0\u2003\u3000"
SIGNS = [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -3), (0, 5), (5, 0), (2**40 + 1, 2**20)]
PAIRS = [("", ""), ("a", ""), ("", "a"), ("abc", "*"), ("a*c", "*"), ("abc", "ab"), ("abc", "bc"), ("!", "!"), ("(", ")"), ("-n", "="),
         ("é", "z"), ("B", "a"), ("10", "9"), ("日本語é\x01x", "x"), ("Áā", "ā"), (HOSTILE, "\\n"), (HOSTILE, HOSTILE), ("a\n", "\n")]
TRIMS = [("", "a"), ("aab a", "a"), ("aaa", "a"), (" \n\xa0x y\u2003\t\n", SPACE), ("àéxéà", "à"), ("]-^x\\]", "]-^\\"), ("x", ""), ("😀a😀😀", "😀")]
CASES = each("", HOSTILE, "MiXed 12\n", "Éé×÷ßÞþ ● 日本 😀")
OPERATORS: dict[str, tuple[Callable[..., Value], list[tuple[Value, ...]]]] = {
    "Add": (operator.add, SIGNS),
    "Subtract": (operator.sub, SIGNS),
    "Multiply": (operator.mul, SIGNS),
    "FloorDivide": (operator.floordiv, SIGNS),
    "Modulo": (operator.mod, SIGNS),
    "IntEqual": (operator.eq, [(1, 1), (-1, 1)]),
    "IntLess": (operator.lt, [(9, 10), (-1, -2), (3, 3)]),
    "IntText": (str, each(0, -12)),
    "Concat": (operator.add, [("", ""), (HOSTILE, "é")]),
    "Equal": (operator.eq, PAIRS),
    "Less": (operator.lt, PAIRS),
    "Contains": (operator.contains, PAIRS),
    "HasPrefix": (str.startswith, PAIRS),
    "HasSuffix": (str.endswith, PAIRS),
    "Find": (str.find, PAIRS),
    "Length": (len, each("", HOSTILE, "é日😀\x01\x7f", "\x01\x7f")),
    "Substring": (lambda s, i, j: s[i:j], [("", 0, 1), ("é日😀x\n", 1, 3), ("abc", -2, 2**63 - 1), ("abc", -9, -1), ("abc", 2, 1), ("abc", 0, -9), (HOSTILE, 3, 99)]),
    "Lower": (str.lower, CASES),
    "Upper": (str.upper, CASES),
    "TrimLeft": (str.lstrip, TRIMS),
    "TrimRight": (str.rstrip, TRIMS),
    "Replace": (str.replace, [("aaa", "aa", "b"), ("a.b.", ".", "\\&"), ("é日", "", "-"), ("", "", "-"), ("x", "y", "z"), (HOSTILE, "\n", ""), ("1.0", "1", "01")]),
    "ToInt": (do_int, [(s, -7) for s in ("0", "42", "007", "-0", " +1_000\n", "-12", "", "x", "é", "1__0", "0x10", "1.9", "-0.5", "-.5e1", "1e3", "3.", ".", "nan",
                                         "1 2", "1798183810510592200", "9007199254740993")]),
    "VersionOrder": (version_order, [("1.10", "1.9"), ("1.0", "1"), ("1.02", "1.2"), ("1.0a", "1.0b"), ("v1.2", "1.2"), ("1.2-rc1", "1.2.0"), ("", "1"),
                                     ("1.2+k3s1", "1.2-k3s1"), ("2.a", "1.1"), ("1.0", "1.00"), ("0", "1"), ("20240101000000000001", "20240101000000000002")]),
    "Base64Encode": (lambda s: base64.b64encode(s.encode()).decode(), each("", "é", HOSTILE * 3)),
    "Base64Decode": (lambda s: base64.b64decode(s).decode(), each("", "w6kKCg==", "w6\nk=\n", "YQ", "Y")),
    "ShellQuote": (shlex.quote, each("", "a-b_c.d/e=f", "é", HOSTILE)),
    "RegexEscape": (re.escape, each("", HOSTILE, "é{1}|^.+?~#_/\t")),
    "Expand": (lambda s: os.path.expanduser(os.path.expandvars(s)),
               each("plain", "~", "~/x", "a~", "~root/x", "~0", "~no-such-user/x", "$SHADE/${SHADE}x$SHADEx", "$EMPTY", "${NO $$EMPTY$", "$state$r", HOSTILE)),
    "Split": (str.split, [("", ","), ("a,,b,", ","), ("a::b:::c", "::"), (HOSTILE, " "), ("a", ""), ("a.b", ".")]),
    "Fields": (str.split, each("", " \n", "a", SPACE + "à  * b" + SPACE, HOSTILE)),
    "Lines": (str.splitlines, each("", "\n", "a", "a\n\n b \n", "a\r\nb\rc\x0cd\u2028Å\x85", HOSTILE)),
    "ShellWords": (shlex.split, each("", " a  b\n", "'' \"\" a'b c'\"d\"", r"""\a "\a\"\\" '\' #0""", "0 \\\n", "'a", "a\\")),
    "Join": (lambda items, s: s.join(items), [([], ","), ([""], ","), (["", "*", ""], HOSTILE), (["a b", "c\n"], "")]),
    "Count": (len, each([], [""], ["a b", "", ""])),
    "Item": (operator.getitem, [([], 0), (["*", "", "c\n"], 0), (["a", "", "c\n"], 1), (["a", "c\n"], -1), (["a"], 1), (["a"], -2)]),
    "Has": (operator.contains, [([], ""), ([""], ""), (["ab", "c"], "b"), (["ab", "c"], "c"), (["a"], "*"), (["a", "b"], "a\x1fb")]),
    "Append": (operator.add, [([], []), (["a", ""], ["b"])]),
}

for name, (function, cases) in OPERATORS.items():
    for arguments in cases:
        try:
            answer: Value | None = function(*arguments)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            answer = None
        print(json.dumps([name, arguments, answer]))
