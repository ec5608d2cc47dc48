"""Prints documents with the verdict of this host's cloud-init, one in JSON on each line.

cases.py config|network SEED TRIES  derives them from cloud-init's own schema
cases.py judge                      takes them from a JSON list on standard input

Each place in the schema gets a value that fits, each of its words, and TRIES of VALUES.
"""

import json
import random
import re
import sys

import yaml
from cloudinit.config import schema as cloudinit

# As they are written, so that each side does its own reading of YAML 1.1.
VALUES = """word|'12'|''|y|yes|No|off|true|'true'|null|~|0|1|-1|-2|300|70000|0644|089|0o17|0x1F|1_000|1:30|1.10|-0.5|1e3|1.0e+3|.inf
2030-01-31|'2030-01-31'|'2030-02-31'|2030-02-31|2030-1-2 3:04:05|=|0x_|!other a|!!str 1|!!int '1'|2G|+5|'+5'|a:b|'a,b'|a-name-of-16-char
[]|[a]|[a, a]|[a, b]|[a, b, c]|[1]|[1, 2]|[null]|[[a]]|[{}]|[a, b, c, d, e, f, g]|{}|{a: b}|{a: 1}|{a: null}|{a: [b]}|{a: {}}|{[a]: b}
""".strip().replace("\n", "|").split("|")
# One of these matches each pattern, of a key or of a text.
TEXTS = ["word", "2G", "+5", "a:b", "rsa_public", "ecdsa_private", "ed25519_certificate", "dsa_public"]
SCALARS = {"integer": ["3"], "number": ["3", "0.5"], "boolean": ["true", "no"], "null": ["null"]}


def spell(value):
    if isinstance(value, dict):
        return "{%s}" % ", ".join("%s: %s" % (json.dumps(key), spell(item)) for key, item in value.items())
    if isinstance(value, list):
        return "[%s]" % ", ".join(map(spell, value))
    return value


class Deriver:
    def __init__(self, root, seed, tries):
        self.root, self.random, self.tries = root, random.Random(seed), tries

    def forms(self, schema):
        """Yields what a schema may stand for, each with one type and no choice left."""
        rest = dict(schema)
        if "$ref" in rest:
            target = self.root["$defs"][rest.pop("$ref").split("/")[-1]]
            yield from self.forms(joined(target, rest))
        elif "allOf" in rest:
            for part in rest.pop("allOf"):
                rest = joined(rest, self.root["$defs"][part["$ref"].split("/")[-1]] if "$ref" in part else part)
            yield from self.forms(rest)
        elif "oneOf" in rest or "anyOf" in rest:
            for choice in rest.pop("oneOf", None) or rest.pop("anyOf"):
                yield from self.forms(joined(rest, choice))
        elif isinstance(rest.get("type"), list):
            for one in rest["type"]:
                yield dict(rest, type=one)
        else:
            yield rest

    def fitting(self, form):
        """Returns the least values that should fit a form."""
        kind = form.get("type", "object" if "properties" in form else "string")
        if "enum" in form:
            return [json.dumps(word) for word in form["enum"]]
        if kind == "object":
            keys = self.keys(form)
            needed = form.get("required") or list(keys)[: form.get("minProperties", 0)]
            return [{key: self.one(keys.get(key, {})) for key in needed}]
        if kind == "array":
            return [[self.one(form.get("items", {})) for _ in range(form.get("minItems", 0))]]
        if form.get("format") == "date":
            return ["'2030-01-31'"]
        return SCALARS.get(kind) or [json.dumps(text) for text in matching(form.get("pattern", "word"))]

    def one(self, schema):
        return self.random.choice(self.fitting(self.random.choice(list(self.forms(schema)))))

    def keys(self, form):
        keys = dict(form.get("properties", {}))
        for pattern, value in form.get("patternProperties", {}).items():
            keys.update((key, value) for key in matching(pattern)[: 1 if re.search(pattern, "word") else None])
        if isinstance(form.get("additionalProperties"), dict):
            keys["word"] = form["additionalProperties"]
        return keys

    def values(self, schema):
        """Yields values for a schema, each with at most one thing that may be wrong."""
        yield from self.random.sample(VALUES, min(self.tries, len(VALUES)))
        for form in self.forms(schema):
            fitting = self.fitting(form)
            yield from fitting
            least = fitting[0]
            if isinstance(least, dict):
                yield dict(least, surplus="word")
                for key in least:
                    yield {other: value for other, value in least.items() if other != key}
                for key, inner in self.keys(form).items():
                    yield from ({**least, key: value} for value in self.values(inner))
            elif isinstance(least, list):
                item = self.one(form.get("items", {}))
                yield from ([item] * count for count in (0, 1, 2, 3, 6, 7))
                yield from ([value] + least[1:] for value in self.values(form.get("items", {})))


def joined(first, second):
    both = {**first, **second}
    if "properties" in first and "properties" in second:
        both["properties"] = {**first["properties"], **{k: v for k, v in second["properties"].items() if v or k not in first["properties"]}}
    if "required" in first and "required" in second:
        both["required"] = first["required"] + second["required"]
    return both


def matching(pattern):
    return [text for text in TEXTS if re.search(pattern, text)]


def judge(root, texts):
    validator_class, format_checker = cloudinit.get_jsonschema_validator()
    # Other formats are checked only where optional libraries are installed.
    validator = validator_class(root, format_checker=format_checker(["date"]))
    for text in texts:
        try:
            errors = validator.iter_errors(yaml.safe_load(text))
            reason = next((e.message for e in errors if not isinstance(e, cloudinit.SchemaDeprecationError)), "")
        except (yaml.YAMLError, ValueError, TypeError) as error:
            reason = repr(error)
        print(json.dumps({"Text": text, "Refusal": reason[:200]}))


def main(mode, seed=None, tries=0):
    if mode == "judge":
        return judge(cloudinit.get_schema(), json.load(sys.stdin))
    root = cloudinit.get_schema(cloudinit.SchemaType.NETWORK_CONFIG_V1) if mode == "network" else cloudinit.get_schema()
    documents = Deriver(root, seed, int(tries)).values(root)
    judge(root, dict.fromkeys(spell(value) for value in documents if isinstance(value, dict)))


if __name__ == "__main__":
    main(*sys.argv[1:])
