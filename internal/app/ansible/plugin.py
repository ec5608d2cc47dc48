"""Calls a filter, a test or a lookup, and notes what it depends on.

A call is an answers.PythonCall, and its result an answers.Yield. Their values are
JSON, in which a mapping of one key that starts with $ stands for what JSON lacks.
"""

import base64
import collections
import copy
import dataclasses
import datetime
import functools
import math
import os
import re
import runpy
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Mapping, MutableMapping
from types import FrameType
from typing import Any, NoReturn

import ansible
import jinja2
from ansible.errors import AnsibleUndefinedVariable
from ansible.parsing.dataloader import DataLoader
from ansible.plugins import loader as loaders
from ansible.release import __version__

if tuple(map(int, __version__.split(".")[:2])) < (2, 19):
    raise ImportError(f"plugins take ansible-core 2.19 or later, not {__version__}")

from ansible import template
from ansible._internal._templating import _jinja_bits

Json = Any
LOADERS = {
    "filter": loaders.filter_loader,
    "test": loaders.test_loader,
    "lookup": loaders.lookup_loader,
}


class Interrupt(BaseException):
    """Ends a call. It is no Exception, which Ansible would take for a failure."""


@dataclasses.dataclass
class Notes:
    """What some code has taken from this machine."""

    read: set[str] = dataclasses.field(default_factory=set)
    written: set[str] = dataclasses.field(default_factory=set)
    secret: bool = False


@dataclasses.dataclass
class Attempt:
    """One run of a plugin."""

    once: bool
    # These are of all its runs, since it may have kept what it has read.
    notes: Notes
    # The arguments as they were, unless they cannot be compared.
    args: Json = None
    outcome: dict[str, Json] | None = None
    writes: bool = False

    def end(self, **outcome: Json) -> NoReturn:
        """Keeps the first outcome, in case the plugin catches everything."""
        self.outcome = self.outcome or outcome
        raise Interrupt


attempt = Attempt(once=True, notes=Notes())
notes_of_plugins: dict[tuple[str, str], Notes] = collections.defaultdict(Notes)
# These have, by a file of Python, what it took as it was imported.
notes_of_imports: dict[str, Notes] = collections.defaultdict(Notes)

# Values.

EPOCH = datetime.datetime(1970, 1, 1)
MICROSECOND = datetime.timedelta(microseconds=1)
MAX_DEPTH = 200


def decode(data: Json) -> object:
    if isinstance(data, list):
        return [decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    tag = next(iter(data), "")
    inner: Json = data.get(tag)
    match tag:
        case "$float":
            return float(inner)
        case "$bytes":
            return base64.b64decode(inner).decode("utf-8", "surrogateescape")
        case "$tuple":
            return tuple(map(decode, inner))
        case "$namedtuple":
            named: Any = collections.namedtuple
            return named("Tuple", inner[0], rename=True)(*map(decode, inner[1]))
        case "$dict":
            return {decode(key): decode(item) for key, item in inner}
        case "$timedelta":
            return inner * MICROSECOND
        case "$datetime":
            clock, offset = EPOCH + inner[0] * MICROSECOND, inner[1]
            if offset is None:
                return clock
            zone = datetime.timezone(datetime.timedelta(seconds=offset))
            return clock.replace(tzinfo=zone)
        case "$omit":
            return template.trust_as_template("{{ omit }}")
        case "$undefined":
            hint = re.sub(r"[^\w '.,:-]", " ", str(inner))
            return template.trust_as_template(f'{{{{ undef(hint="{hint}") }}}}')
    return {key: decode(item) for key, item in data.items()}


def encode(value: object, depth: int = 0) -> Json:
    def inner(item: object) -> Json:
        return encode(item, depth + 1)

    if depth > MAX_DEPTH:
        attempt.end(refusal="returns what holds itself, or is nested too deep")
    match value:
        case None | bool():
            return value
        case int():
            return int(value)
        case float():
            return float(value) if math.isfinite(value) else {"$float": str(value)}
        case str():
            return encode_text(value)
        case datetime.datetime():
            offset = value.utcoffset()
            clock = (value.replace(tzinfo=None) - EPOCH) // MICROSECOND
            seconds = None if offset is None else int(offset.total_seconds())
            return {"$datetime": [clock, seconds]}
        case datetime.timedelta():
            return {"$timedelta": value // MICROSECOND}
        case tuple() if hasattr(value, "_fields"):
            return {"$namedtuple": [list(value._fields), list(map(inner, value))]}
        case tuple():
            return {"$tuple": list(map(inner, value))}
        case list() | set() | frozenset():
            return list(map(inner, value))
        case Mapping():
            return encode_pairs([(inner(k), inner(v)) for k, v in value.items()])
        case _ if type(value).__name__ == "_OmitType":
            return {"$omit": None}
    attempt.end(refusal=f"returns a value of the type {type(value).__name__}")


def encode_text(text: str) -> Json:
    try:
        return text.encode().decode()
    except UnicodeEncodeError:
        raw = text.encode("utf-8", "surrogateescape")
        return {"$bytes": base64.b64encode(raw).decode()}


def encode_pairs(pairs: list[tuple[Json, Json]]) -> Json:
    if all(isinstance(key, str) and not key.startswith("$") for key, _ in pairs):
        return dict(pairs)
    for key, _ in pairs:
        if isinstance(key, list) or isinstance(key, dict) and "$bytes" not in key:
            attempt.end(refusal="returns a dict with a key that is no text or number")
    return {"$dict": pairs}


# Variables.


class Variables(MutableMapping[str, object]):
    """Those that the compiler has given. Reading any other asks for it."""

    def __init__(self, given: Json, unset: set[str], likely: list[str]) -> None:
        self.given: dict[str, object] = given
        self.unset = unset
        # These are asked for with the first, since each time costs a compilation.
        self.likely = likely

    def __getitem__(self, name: str) -> object:
        if name not in self.given and name not in self.unset and isinstance(name, str):
            known = self.given.keys() | self.unset
            attempt.end(needs=sorted({name, *self.likely} - known))
        return self.given[name]

    def __setitem__(self, name: str, value: object) -> None:
        self.given[name] = value

    def __delitem__(self, name: str) -> None:
        self.given.pop(name, None)
        self.unset.add(name)

    def __iter__(self) -> Iterator[str]:
        attempt.end(refusal="reads all the variables there are")

    def __len__(self) -> int:
        attempt.end(refusal="reads all the variables there are")

    def __bool__(self) -> bool:
        return True

    def copy(self) -> "Variables":
        return Variables(dict(self.given), set(self.unset), self.likely)

    __copy__ = copy


def watch_variables() -> None:
    """Has Ansible's templates take Variables, where they otherwise insist on a dict."""
    layers_of = _jinja_bits._flatten_and_lazify_vars

    def layers(mapping: Mapping[str, object]) -> object:
        return [mapping] if isinstance(mapping, Variables) else layers_of(mapping)

    _jinja_bits._flatten_and_lazify_vars = layers


# What else a plugin reads.

ANSIBLE = os.path.dirname(ansible.__file__) + "/"
STANDARD = (os.path.dirname(os.__file__) + "/", "<")
PLUGIN_FOLDER = re.compile(r"/plugins/(filter|test|lookup|plugin_utils|module_utils)/")
LIBRARIES = tuple(
    os.path.realpath(folder) + "/"
    for folder in [ANSIBLE, *sys.path, sysconfig.get_path("data") + "/share/zoneinfo"]
    if not os.getcwd().startswith(os.path.realpath(folder))
    and folder not in os.environ.get("PYTHONPATH", "").split(":")
)
LOADING = ("<frozen importlib", ANSIBLE + "plugins/loader.py")
REACHES_OUT = {
    *("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"),
    *("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork"),
}
LOOKS_AROUND = {"os.listdir", "os.scandir", "socket.gethostname"}
EVENTS = {"open", *REACHES_OUT, *LOOKS_AROUND}


def is_library(file: str) -> bool:
    return os.path.realpath(file).startswith(LIBRARIES)


@functools.cache
def is_plugin_code(file: str) -> bool:
    if file.startswith(ANSIBLE):
        return file.startswith(ANSIBLE + "plugins/lookup/")
    is_file = file.startswith("/")
    return is_file and bool(PLUGIN_FOLDER.search(file) or not is_library(file))


def notes_of_caller() -> list[Notes]:
    """Returns whose doing an event is. Ansible's own, or a library's as it loads, is nobody's."""
    found: list[Notes] = []
    in_plugin = False
    frame: FrameType | None = sys._getframe()
    while frame:
        file, loading = frame.f_code.co_filename, frame.f_code.co_name == "<module>"
        if is_plugin_code(file):
            in_plugin = True
            found += [notes_of_imports[file]] if loading else []
        elif not in_plugin and (
            file.startswith(LOADING) or loading and file.startswith("/")
        ):
            return []
        frame = frame.f_back
    return found or ([attempt.notes] if in_plugin else [])


def audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in EVENTS or event == "open" and isinstance(args[0], int):
        return
    path = os.fsdecode(args[0]) if event == "open" else ""
    for notes in notes_of_caller():
        if event in REACHES_OUT and notes is attempt.notes and not attempt.once:
            attempt.end(varies=True)
        elif event != "open":
            notes.secret = True
        elif args[2] & (os.O_WRONLY | os.O_RDWR):
            notes.written.add(os.path.realpath(path))
            notes.secret |= bool(args[2] & os.O_RDWR)
            attempt.writes = True
        elif not is_library(path):
            notes.read.add(os.path.realpath(path))


def watch_environment() -> None:
    """Takes what a plugin's own code reads of it for a secret, as the lookup env does."""
    environ: Any = type(os.environ)
    get = environ.__getitem__

    def watched(self: object, name: str) -> object:
        text = get(self, name)
        frame: FrameType | None = sys._getframe(1)
        while frame and is_standard(frame.f_code.co_filename):
            frame = frame.f_back
        if text and frame and is_plugin_code(frame.f_code.co_filename):
            for notes in notes_of_caller():
                notes.secret = True
        return text

    environ.__getitem__ = watched


def is_standard(file: str) -> bool:
    return file.startswith(STANDARD) and "-packages/" not in file


class Imports:
    """The files of Python that plugins have imported, and that are no library's."""

    def __init__(self) -> None:
        self.count = 0
        self.seen: set[str] = set()
        self.files: set[str] = set()

    def so_far(self) -> set[str]:
        if self.count != len(sys.modules):
            self.count = len(sys.modules)
            for name in sys.modules.keys() - self.seen:
                self.seen.add(name)
                file = getattr(sys.modules[name], "__file__", None)
                if not isinstance(file, str) or name.startswith("ansible."):
                    continue
                if is_plugin_code(file) and not is_library(file):
                    self.files.add(file)
        return self.files


imports = Imports()

# Calls.


def locate(call: Json) -> str:
    """Returns the plugin's file, as Ansible's loader finds it."""
    kind, name, sources = call["kind"], call["name"], call["sources"] or []
    for home in call["homes"] or []:
        for other, loader in LOADERS.items():
            if (folder := f"{home}/{other}_plugins") not in added:
                added.add(folder)
                loader.add_directory(folder)
    if kind == "lookup":
        found = LOADERS[kind].get(name, class_only=True)
    else:
        found = LOADERS[kind].get(name)
    if found is None and name.split(".")[-1] not in jinja2.defaults.DEFAULT_FILTERS:
        for source in sources:
            runpy.run_path(source)  # Ansible passes over a file that does not load.
        raise LookupError(f"Ansible has no {kind} of that name")
    file = str(getattr(found, "_original_path", ""))
    if sources and os.path.realpath(file) not in map(os.path.realpath, sources):
        raise LookupError(f"Ansible takes it from {file}, and not from {sources[0]}")
    likely[kind, name] = sorted(
        entry["name"]
        for option in options_of(kind, found).values()
        for entry in option.get("vars") or []
    )
    return file


def options_of(kind: str, found: object) -> dict[str, Json]:
    if kind != "lookup":
        return {}
    from ansible.constants import config

    return dict(config.get_configuration_definitions(kind, vars(found)["_load_name"]))


added: set[str] = set()
located: dict[tuple[str, ...], str] = {}
likely: dict[tuple[str, str], list[str]] = {}


def keep(result: object, args: object) -> None:
    """Takes the result as the next filter would get it, before Ansible makes a variable of it."""
    try:
        encoded = encode(result)
    except Exception:
        attempt.end(refusal="returns a value of which a part is undefined, or no text")
    if result is None and attempt.args and encode(args) != attempt.args:
        attempt.end(refusal="changes its argument, and returns nothing")
    attempt.end(value=encoded)


def new_templar(folder: str) -> template.Templar:
    files = DataLoader()
    files.set_basedir(folder)
    return template.Templar(files)


@functools.cache
def shared_templar(folder: str, _plugin_folders: int) -> template.Templar:
    """Compiles each expression once, which is otherwise most of a call's time."""
    templar = new_templar(folder)
    engine = templar._engine
    engine._compile_expression = functools.cache(engine._compile_expression)
    return templar


def run(call: Json) -> dict[str, Json]:
    global attempt
    kind, name = call["kind"], call["name"]
    attempt = Attempt(call["once"], notes_of_plugins[kind, name])
    if not re.search(r"'\$(undefined|omit)'", str(call["args"])):
        attempt.args = call["args"]
    read: Any = copy.deepcopy if call["plain"] else decode
    args, named = read(call["args"]), read(call["named"] or {})
    inputs = dict(rolec_keep=keep, rolec_name=name, rolec_args=args, rolec_named=named)
    rest = "*rolec_args[1:], **rolec_named"
    expression = {
        "filter": f"rolec_args[0] | {name}({rest})",
        "test": f"rolec_args[0] is {name}({rest})",
        "lookup": "query(rolec_name, *rolec_args, **rolec_named)",
    }[kind]
    unset = {"omit", "query", "undef", *(call["unset"] or [])}
    variables = Variables(decode(call["variables"] or {}), unset, likely[kind, name])
    if call["once"]:
        templar = new_templar(call["dir"])
    else:
        templar = shared_templar(call["dir"], len(added))
    templar.available_variables = variables
    failure = "it gave no result"
    try:
        templar.evaluate_expression(
            template.trust_as_template(f"rolec_keep({expression}, rolec_args)"),
            local_variables=inputs,
        )
    except Interrupt:
        pass
    except SystemExit as error:
        raise RuntimeError(f"it has called exit({error.code!r})") from None
    except AnsibleUndefinedVariable as error:
        return attempt.outcome or {"undefined": str(error)}
    except Exception as error:
        failure = explain(error)
    return attempt.outcome or {"failure": failure}


def explain(error: BaseException) -> str:
    """Returns Ansible's message, and the line of the plugin that it came from."""
    message, place = str(error).removeprefix("Error rendering expression: "), ""
    cause: BaseException | None = error
    while cause:
        for frame in traceback.extract_tb(cause.__traceback__):
            if is_plugin_code(frame.filename):
                place = f" ({os.path.basename(frame.filename)}, line {frame.lineno})"
        cause = cause.__cause__
    return message + place


def serve(call: Json) -> dict[str, Json]:
    key = (call["kind"], call["name"], *(call["homes"] or []))
    if key not in located:
        located[key] = locate(call)
    result = run(call)
    if "value" in result and not call["once"] and not attempt.writes:
        if run(call) != result:
            result = {"varies": True}
    if call["plain"] and decode(result.get("value")) != result.get("value"):
        result = {"refusal": "returns what JSON cannot hold, such as a tuple or a date"}
    imported = imports.so_far()
    all_notes = [
        attempt.notes,
        *(notes_of_imports[f] for f in {located[key], *imported}),
    ]
    read = set(imported).union(*(notes.read - notes.written for notes in all_notes))
    return result | {"read": sorted(read), "secret": any(n.secret for n in all_notes)}


watch_variables()
watch_environment()
sys.addaudithook(audit)
