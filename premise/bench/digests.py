"""Fingerprints of code, for rules' params: Snakemake does not notice an edit to a module.

A file's digest covers every module of ours that it imports, directly or not, inside functions too.
Facades would make that the whole package, so they are followed by name:

- a name that a package's `__init__` only passes on leads to the module that defines it;
- the imports inside a method of `Result` count once a covered file above it names that method.

A package that scans its folder for plugins covers every file in it.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).resolve().parents[1]
_ABOVE_RESULT = ("api.py", "shortcuts", "rda", "bench", "studies", "cli")


class _Import(NamedTuple):
    module: str
    name: str | None
    """What is taken from the module, or None for the module itself."""
    function: str | None
    """The function that holds the statement."""


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


def code_digest(*roots: str | Path) -> str:
    """Each root is a Python file, a module or package of ours, or an installed distribution."""
    files: list[Path] = []
    versions = []
    for root in roots:
        if isinstance(root, Path):
            files.append(root)
        elif _is_in("premise", root):
            file = _file_of(root)
            files += file.parent.rglob("*.py") if file.name == "__init__.py" else [file]
        else:
            with suppress(metadata.PackageNotFoundError):
                versions.append(metadata.version(root).encode())
    # Sorted by content, so that the place of a clone makes no difference.
    return digest([*sorted(path.read_bytes() for path in imported_files(files)), *versions])


def imported_files(roots: Iterable[Path], within: str = "premise") -> set[Path]:
    """The roots and the files that they use of the package `within`.

    Raises ModuleNotFoundError if one is gone.
    """
    reached: set[Path] = set()
    attributes: set[str] = set()
    waiting: set[_Import] = set()
    followed: set[tuple[str, str | None]] = set()
    new = roots = set(roots)
    while new:
        reached |= new
        for path in new:
            imports, named = _read(path.read_bytes())
            is_result = path == PACKAGE / "result.py"
            waiting |= {each if is_result else each._replace(function=None) for each in imports}
            attributes |= named if path in roots or _may_hold_results(path) else set()
        due = {each for each in waiting if each.function is None or each.function in attributes}
        waiting -= due
        names = {(each.module, each.name) for each in due if _is_in(within, each.module)} - followed
        followed |= names
        plugins = (each for path in new if _scans(path) for each in path.parent.glob("*.py"))
        new = {*(_home(*each) for each in names), *plugins} - reached
    return reached


def imported_distributions(path: Path) -> list[str]:
    """The installed distributions that one file imports."""
    packages = {each.module.partition(".")[0] for each in _read(path.read_bytes())[0]}
    known = _distributions()
    return sorted({name for package in packages - {"premise"} for name in known.get(package, ())})


_distributions = cache(metadata.packages_distributions)


def _may_hold_results(path: Path) -> bool:
    """The parts below `Result` cannot call its methods, though they may use the same names."""
    return not path.is_relative_to(PACKAGE) or path.relative_to(PACKAGE).parts[0] in _ABOVE_RESULT


def _scans(path: Path) -> bool:
    return _Import("premise.tables.plugins", "scan", None) in _read(path.read_bytes())[0]


def _is_in(package: str, module: str) -> bool:
    return f"{module}.".startswith(f"{package}.")


def _file_of(module: str) -> Path:
    base = PACKAGE.joinpath(*module.split(".")[1:])
    for path in (base / "__init__.py", base.with_suffix(".py")):
        if path.is_file():
            return path
    raise ModuleNotFoundError(f"there is no module {module}", name=module)


def _home(module: str, name: str | None) -> Path:
    """The file that defines `name`, which was taken from `module`."""
    path = _file_of(module)
    if name is None or path.name != "__init__.py":
        return path
    source = path.read_bytes()
    for each in _read(source)[0]:
        if each.name == name and each.function is None and each.module != module:
            return _home(each.module, name)
    try:
        return _file_of(f"{module}.{name}")
    except ModuleNotFoundError:
        if name.encode() not in source and not name.startswith("__"):
            raise
        return path


@cache
def _read(source: bytes) -> tuple[list[_Import], set[str]]:
    """A file's imports, and the attributes that it names."""
    tree = ast.parse(source)
    attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
    # A lazy facade shows only to type checkers what its `__getattr__` will import.
    is_lazy = any(getattr(node, "name", "") == "__getattr__" for node in _module_level(tree))
    imports = []
    for each in _imports(tree, None, is_lazy):
        if each.module == "premise" and each.name is None:  # stands for each premise.NAME
            taken = {node.attr for node in attributes if getattr(node.value, "id", "") == "premise"}
            imports += [each._replace(name=name) for name in taken] or [each]
        else:
            imports.append(each)
    return imports, {node.attr for node in attributes}


def _module_level(tree: ast.Module) -> Iterator[ast.stmt]:
    for statement in tree.body:
        yield from statement.body if isinstance(statement, ast.If) else [statement]


def _imports(node: ast.AST, function: str | None, is_lazy: bool) -> Iterator[_Import]:
    match node:
        case ast.Import(names):
            yield from (_Import(alias.name, None, function) for alias in names)
        case ast.ImportFrom(str(module), names, 0):
            yield from (_Import(module, alias.name, function) for alias in names)
        case ast.If(test=ast.Name("TYPE_CHECKING")) if not is_lazy:
            pass
        case ast.expr():
            pass
        case _:
            inside = function or (node.name if isinstance(node, ast.FunctionDef) else None)
            for child in ast.iter_child_nodes(node):
                yield from _imports(child, inside, is_lazy)
