#!/usr/bin/env python3
"""Record Python's answers: record.py [SEED [COUNT]] > answers.tsv

A line is a pattern, a replacement, a text and what re.sub makes of them, or
"!" and its error. Each is quoted as in Go.
"""

import random
import re
import sys
import warnings

TEXTS = ["", "Port 22\n", "# Port\u00a0\u0662\n", "a=b\r\n", "user = Jos\u00e9\n", "a\n\nb\n", "x\udce9y \U0001f600", "\u017f\u212a\u0131 SKI"]
PATTERNS = r"""
^#?\s*Port\s \d+ ^(\w+)\s*=\s*(\S+)$ (?m)^$ (?m)$ $ \Z \b \B (?a)\b\w (?a)\s (?i)ski (?i)[j-t]+ (?s). . .* .*? .+$ x*
(?P<key>\w)=(?P<value>\w) (?<=\s)\S (?<!\w). (?<=\u00e9). (?<=..)y (?=(\w+))\1 (?>\w+)\w \w++\W (a)?(?(1)=|b) (\w)\1 (?i)([aeo]).*\1
[^\W\d]+ [\D\s] []a] [a\]] [\^\\] [+-] [^-a] [,-\-] a{,2} a{ a{1,2}? (?x)a\ =#c \x61\075 \0 (?:)* (|a)+ (a|)*b (?:a*)*= [^\s#]+ \U0001f600
( ) [ [b-a] a** * \q \1 (?P<a>.)(?P<a>.) (?<=a*) a(?i) (?P=x) (?(2)a) \x6 a{2,1} (?z) (?#
""".split()
REPLACEMENTS = r"\g<key>\g<0>\2 \g<01> \n\t\\\a\b\f\r\v \&\-\é \101\18 \351\07 \3 \g<x> \g<1 \g \q \400 \ & \\1".split()

ATOMS = [*"aab b=#-", "\u00e9", r"\n", ".", ".", r"\.", r"\\", r"\{", "[ab]", "[^a]", "[^#=]", r"[ \t]", r"[\s=]", "[a-z-]", r"\s", r"\s"]
RARE_ATOMS = [r"\w", r"\W", r"\d", r"\S", "[^\u00e9]", "(?i:A)", "(?s:.)"]
ANCHORS = ["^", "$", r"\b", r"\B", r"\Z", "(?m:^)", "(?m:$)", "(?<=a)", "(?<![b\u00e9])"]
COUNTS = ["*", "*", "+", "+", "?", "{2}", "{1,2}", "{2,}", "*?", "+?", "??", "{0,2}?"]


def pattern(rng: random.Random, plain: bool, depth: int) -> str:
    """Return a pattern. A plain one is likely to have an ERE."""
    items = []
    for _ in range(rng.randint(1, 3)):
        roll = rng.random()
        if not plain and roll < 0.12:
            items.append(rng.choice(ANCHORS))
            continue
        if depth and roll > 0.65:
            opener = rng.choice(["(", "(", "(?:"] + ([] if plain else ["(", "(?=", "(?!", "(?>"]))
            item = opener + "|".join(pattern(rng, plain, depth - 1) for _ in range(rng.randint(1, 2))) + ")"
        else:
            item = rng.choice(ATOMS + ([] if plain else RARE_ATOMS))
        items.append(item + (rng.choice(COUNTS) if rng.random() < 0.45 else ""))
    return "".join(items)


def quote(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "\n": "\\n"}
    return '"%s"' % "".join(
        escapes.get(c, c if c.isprintable() else "".join(f"\\x{b:02x}" for b in c.encode(errors="surrogateescape"))) for c in text
    )


def record(source: str, texts: list[str], replacement: str | None = None) -> None:
    try:
        compiled = re.compile(source)
        replacement = replacement or "<" + "|".join(rf"\g<{n}>" for n in range(compiled.groups + 1)) + ">"
        rows = [(text, quote(compiled.sub(replacement, text))) for text in texts]
    except (re.error, IndexError) as error:
        rows = [("", "!" + quote(str(error)))]
    for text, answer in rows:
        print(quote(source), quote(replacement or ""), quote(text), answer, sep="\t")


def main(seed: int = 1, count: int = 300) -> None:
    warnings.simplefilter("ignore")
    for source in PATTERNS:
        record(source, TEXTS)
    for replacement in REPLACEMENTS:
        record(r"(?P<key>\w)=(x)?", ["a=b"], replacement)
    rng = random.Random(seed)
    for _ in range(count):
        plain = rng.random() < 0.5
        source = rng.choice(["", "", "^"]) + pattern(rng, plain, 2) + rng.choice(["", "", "$", r"(\s|$)"])
        alphabet = "aaabbb  =#-.\\{1A\u00e9\u00a0" + ("" if plain else "\n\n\udce9")
        record(source, ["".join(rng.choices(alphabet, k=rng.randint(0, 7))) + rng.choice(["", "\n"]) for _ in range(4)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
