"""Everything that a program or a config may name: arguments, attributes, flags, keys and rules."""

import contextlib
import dataclasses
import importlib
import inspect
import io
import re
from pathlib import Path

import yaml

import premise
from premise.cli import main

PACKAGES = ["premise", "premise.shortcuts", "premise.rda", "premise.bench", "premise.studies.vqa"]
COMMANDS = ["apply", "bench", "mine", "rda", "reproduce", "select", "shortcuts"]
WORKFLOW = Path(premise.__file__).parents[1] / "workflow"


def surface():
    return [*_python_names(), *_flags(), *_config_keys(), *_rules()]


def _python_names():
    for package in map(importlib.import_module, PACKAGES):
        for name in package.__all__:
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            yield from _name_and_arguments(path, value)
            if inspect.isclass(value) and not issubclass(value, Exception):
                fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
                for member in sorted({*dir(value), *(field.name for field in fields)}):
                    if not member.startswith("_"):
                        found = getattr(value, member, None)
                        yield from _name_and_arguments(f"{path}.{member}", found)


def _name_and_arguments(path, value):
    """An argument's place counts too, if it can be given by place."""
    yield path
    if callable(value) and (inspect.isroutine(value) or dataclasses.is_dataclass(value)):
        for place, argument in enumerate(inspect.signature(value).parameters.values()):
            yield f"{path}({argument.name})"
            if argument.kind is argument.POSITIONAL_OR_KEYWORD:
                yield f"{path}({argument.name}) at {place}"
            if argument.default is not argument.empty:
                yield f"{path}({argument.name}) is optional"


def _flags():
    for command in COMMANDS:
        with contextlib.redirect_stdout(io.StringIO()) as shown, contextlib.suppress(SystemExit):
            main([command, "--help"])
        for line in re.findall(r"^  (-\S.*?)(?:  |$)", shown.getvalue(), re.MULTILINE):
            for flag in re.findall(r"(?:^|, )(--?\w[\w-]*)", line):
                yield f"premise {command} {flag}"


def _config_keys():
    def keys(schema):
        if isinstance(schema, dict):
            yield from schema.get("properties", ())
            schema = list(schema.values())
        for part in schema if isinstance(schema, list) else ():
            yield from keys(part)

    for path in sorted(WORKFLOW.glob("schemas/*.yaml")):
        for key in sorted(set(keys(yaml.safe_load(path.read_text())))):
            yield f"config key {key} in {path.name.partition('.')[0]}"


def _rules():
    for path in [WORKFLOW / "Snakefile", *sorted(WORKFLOW.glob("rules/*.smk"))]:
        yield from re.findall(r"^ *(rule \w+):", path.read_text(), re.MULTILINE)
