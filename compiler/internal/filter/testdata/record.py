#!/usr/bin/env python3
"""Rewrite the answers in the given case files with those of ansible-core.

Run it with the Python that Ansible is installed in, which needs jmespath and
netaddr for the queries and the addresses, and passlib with bcrypt. A case is a line
`EXPRESSION => ANSWER`, where the answer is a Python literal or `error`. The
expressions see the variables in vars.json.
"""
import json
import sys
import warnings
from pathlib import Path

from ansible.errors import AnsibleError
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template

ARROW = " => "


def answer(templar: Templar, expression: str) -> str:
    try:
        return repr(templar.evaluate_expression(trust_as_template(expression), escape_backslashes=False))
    except AnsibleError as error:
        print(f"{expression}: {str(error)[:200]!r}", file=sys.stderr)
        return "error"


def main() -> None:
    warnings.simplefilter("ignore")
    init_plugin_loader()
    templar = Templar(variables=json.loads(Path(__file__).with_name("vars.json").read_bytes()))
    for path in map(Path, sys.argv[1:]):
        lines = [line.partition(ARROW)[0] for line in path.read_text().split("\n")]
        path.write_text("\n".join(line + ARROW + answer(templar, line) if line[:1] not in "#" else line for line in lines))


if __name__ == "__main__":
    main()
