"""Finding a strategy class: by entry-point name, as `module.Class`, or in a file."""

import hashlib
import linecache
import sys
import tokenize
import traceback
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

from protocol.errors import UserError, unknown
from strategies.base import Strategy

GROUP = "tacaa.strategies"


@dataclass(frozen=True)
class PluginFile:
    """A plugin's text. It travels with the job, so that workers need no access to the file."""

    path: Path
    source: str


Origin = type[Strategy] | PluginFile


@cache
def installed() -> dict[str, EntryPoint]:
    """The strategies that can be named, the built-in ones among them."""
    return {entry.name: entry for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)}


def find(name: str, folder: Path) -> Origin:
    """Locate the strategy that a SPEC names. Files and modules are also looked for in `folder`."""
    if name.lower().endswith(".py"):
        path = (folder / Path(name).expanduser()).absolute()
        try:
            with tokenize.open(path) as file:
                return PluginFile(path, file.read())
        except OSError as error:
            raise UserError(f"cannot read the plugin {path}: {error.strerror}") from error
        except (SyntaxError, UnicodeDecodeError) as error:
            raise UserError(f"cannot read the plugin {path}: {error}") from error
    entry = installed().get(name) or installed().get(name.lower())
    module, _, attribute = name.rpartition(".")
    if entry is None and not module:
        raise unknown("strategy", name, installed())
    try:
        if entry is None:
            _search_last(folder)
        found = entry.load() if entry else getattr(import_module(module), attribute)
    except Exception as error:
        raise UserError(f"cannot load the strategy {name}: {describe(error)}") from error
    if not _is_strategy(found):
        raise UserError(f"{name} is not a subclass of strategies.Strategy")
    return found


def load(origin: Origin) -> type[Strategy]:
    return _load_file(origin) if isinstance(origin, PluginFile) else origin


def describe(error: BaseException) -> str:
    """An exception in one line, with the last line of plugin code that it passed."""
    if isinstance(error, UserError):
        return str(error)
    ours = Path(__file__).parents[1]
    libraries = (
        "<",
        sys.prefix,
        sys.base_prefix,
        *(str(ours / name) + "/" for name in ("protocol", "strategies")),
    )
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith(libraries)]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{where}".split())


def _is_strategy(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Strategy)


def _search_last(folder: Path) -> None:
    # At the end of the path, a user's `agent.py` or `strategies.py` cannot shadow our packages.
    if str(folder.absolute()) not in sys.path:
        sys.path.append(str(folder.absolute()))


@cache
def _load_file(plugin: PluginFile) -> type[Strategy]:
    filename = str(plugin.path)
    module = ModuleType(
        "tacaa_plugin_" + hashlib.sha256((filename + plugin.source).encode()).hexdigest()[:16]
    )
    module.__file__ = filename
    sys.modules[module.__name__] = module
    linecache.cache[filename] = (len(plugin.source), None, plugin.source.splitlines(True), filename)
    _search_last(plugin.path.parent)
    try:
        exec(compile(plugin.source, filename, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(f"cannot load the plugin {plugin.path}: {describe(error)}") from error
    defined = {c for c in vars(module).values() if _is_strategy(c) and c.__module__ == module.__name__}
    leaves = [c for c in defined if not any(other is not c and issubclass(other, c) for other in defined)]
    if not leaves:
        raise UserError(f"{plugin.path} defines no subclass of strategies.Strategy")
    if len(leaves) > 1:
        names = ", ".join(sorted(c.__name__ for c in leaves))
        raise UserError(
            f"{plugin.path} defines several strategies ({names}); name one as {plugin.path.stem}.Class"
        )
    return leaves[0]
