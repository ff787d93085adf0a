"""A plugin's source files, imported as a private package.

The text travels with the job, so workers need no access to the files. The private name lets a plugin be
called `agent.py`, and lets two plugins each have their own `helpers.py`.
"""

import ast
import builtins
import hashlib
import linecache
import sys
import tokenize
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from protocol.errors import UserError

OUR_PACKAGES = ("agent", "protocol", "sim", "strategies")
MAX_FILES = 1000
MAX_FILE_BYTES = 64 << 20
_MAIN = "__plugin__"
#: Module name: its file and its text.
Sources = Mapping[str, tuple[Path, str]]


class PluginFiles(MetaPathFinder, Loader):
    """Build with `PluginFiles.read`."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.path = sources[_MAIN][0]
        self.package = "tacaa_plugin_" + hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    @classmethod
    def read(cls, path: Path) -> PluginFiles:
        """The file, with the modules and packages beside it that it imports."""
        sources: dict[str, tuple[Path, str]] = {}
        waiting = {_MAIN: path}
        while waiting:
            name, file = waiting.popitem()
            sources[name] = (file, _text(file))
            for imported in sorted(_imports(sources[name][1]) - sources.keys() - waiting.keys()):
                waiting |= {n: f for n, f in _beside(path.parent, imported).items() if n not in sources}
            if len(sources) + len(waiting) > MAX_FILES:
                raise UserError(f"{path} imports over {MAX_FILES} files beside it; install them as a package")
        return cls(sources)

    def __reduce__(self) -> tuple[Any, ...]:
        return PluginFiles, (self.sources,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PluginFiles) and self.package == other.package

    def __hash__(self) -> int:
        return hash(self.package)

    def load(self) -> ModuleType:
        return import_module(f"{self.package}.{_MAIN}")

    def find_spec(self, fullname: str, *_: object) -> ModuleSpec | None:
        package, _dot, name = fullname.partition(".")
        if package != self.package or (name and not self._holds(name)):
            return None
        is_package = name not in self.sources or self.sources[name][0].name == "__init__.py"
        return ModuleSpec(fullname, self, is_package=is_package and name != _MAIN)

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.partition(".")[2]
        if name not in self.sources:
            return  # a folder without __init__.py
        path, text = self.sources[name]
        module.__file__ = filename = str(path)
        linecache.cache[filename] = (len(text), None, text.splitlines(True), filename)
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        exec(compile(text, filename, "exec", dont_inherit=True), vars(module))

    def _holds(self, name: str) -> bool:
        return any(f"{known}.".startswith(f"{name}.") for known in self.sources)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._holds(top):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(f"the plugin {path} is over {MAX_FILE_BYTES >> 20} MiB")
        with tokenize.open(path) as file:
            return file.read()
    except OSError as error:
        raise UserError(f"cannot read the plugin {path}: {error.strerror}") from error
    except (SyntaxError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read the plugin {path}: {error}; save it as UTF-8") from error


def _imports(text: str) -> set[str]:
    """The first part of every imported name."""
    try:
        nodes = list(ast.walk(ast.parse(text)))
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return set()  # importing it will report the cause
    names = []
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names += [alias.name for alias in node.names]
    return {name.partition(".")[0] for name in names} - {*OUR_PACKAGES} - sys.stdlib_module_names


def _beside(folder: Path, name: str) -> dict[str, Path]:
    """The files of the module or package `name` in `folder`, by Python's order of precedence."""
    if not (folder / name / "__init__.py").is_file():
        if (folder / f"{name}.py").is_file():
            return {name: folder / f"{name}.py"}
        found = (folder / name).is_dir() and PathFinder.find_spec(name)
        if found and found.origin:
            return {}  # an installed package outranks a plain folder
    return {
        ".".join(file.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): file
        for file in sorted((folder / name).rglob("*.py"))
    }
