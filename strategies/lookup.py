"""Finding a strategy class: by entry-point name, as `module.Class`, or in a file."""

import inspect
import sys
import sysconfig
import traceback
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from protocol.errors import UserError, unknown
from strategies.base import Strategy
from strategies.parameters import parameters_of
from strategies.plugin_files import OUR_PACKAGES, PluginFiles

GROUP = "tacaa.strategies"


@dataclass(frozen=True)
class PluginFile:
    """A class in a plugin's files. Without a name, it is the one strategy that they define."""

    files: PluginFiles
    class_name: str | None = None

    @property
    def path(self) -> Path:
        return self.files.path

    @property
    def source(self) -> str:
        """All that decides how it plays, wherever the files lie: for telling whether a plugin changed."""
        return "\n".join([self.class_name or "", *(text for _, text in self.files.sources.values())])


Origin = type[Strategy] | PluginFile


@cache
def installed() -> dict[str, EntryPoint]:
    """The strategies that can be named, the built-in ones among them."""
    return {entry.name: entry for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name)}


def find(name: str, folder: Path, class_name: str | None = None) -> Origin:
    """Locate the strategy that a SPEC names. Files and modules are also looked for in `folder`."""
    folder = folder.absolute()
    if name.lower().endswith(".py"):
        return PluginFile(PluginFiles.read(folder / Path(name).expanduser()), class_name)
    if class_name is not None:
        raise UserError(f"{name}: class= chooses among the strategies of a .py file")
    entry = installed().get(name) or installed().get(name.lower())
    module, _, attribute = name.rpartition(".")
    if entry is None:
        if module and (folder / f"{module}.py").is_file():
            return PluginFile(PluginFiles.read(folder / f"{module}.py"), attribute)
        if (folder / f"{name}.py").is_file():
            raise UserError(f"unknown strategy {name!r}; did you mean {name + '.py'!r}?")
        if not module:
            raise unknown("strategy", name, installed())
        # At the end of the path, a user's `agent.py` or `strategies.py` cannot shadow our packages.
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
    try:
        found = entry.load() if entry else getattr(import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise UserError(f"cannot load the strategy {name}: {describe(error)}") from error
    if not _is_strategy(found):
        raise UserError(f"{name} is not a subclass of strategies.Strategy")
    return found


def load(origin: Origin) -> type[Strategy]:
    return _load_file(origin) if isinstance(origin, PluginFile) else origin


def require_playable(strategy: type[Strategy]) -> None:
    """Refuse a class that could never play, before a game depends on it."""
    name = strategy.__name__
    if strategy.bid is Strategy.bid or not callable(strategy.bid):
        raise UserError(f"{name} needs a method `def bid(self, reports)` that returns a BidBundle")
    values = dict.fromkeys(parameter.attribute for parameter in parameters_of(strategy).values())
    try:
        inspect.signature(strategy.__init__).bind(None, None, None, **values)
    except TypeError:
        raise UserError(
            f"{name} needs neither __init__ nor @dataclass: declare parameters as annotated class "
            "attributes, and set up its memory in `def start(self)`"
        ) from None


def describe(error: BaseException) -> str:
    """An exception in one line, with the last line of plugin code that it passed."""
    if isinstance(error, UserError):
        return " ".join(str(error).split())
    ours = [str(Path(__file__).parents[1] / name) for name in OUR_PACKAGES]
    libraries = [*ours, *map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))]
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<") and not any(map(Path(frame.filename).is_relative_to, libraries))
    ]
    where = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return " ".join(f"{type(error).__name__}: {error}{where}".split())


def _is_strategy(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Strategy)


@cache
def _load_file(plugin: PluginFile) -> type[Strategy]:
    path = plugin.path
    try:
        module = plugin.files.load()
    except (Exception, SystemExit) as error:
        raise UserError(f"cannot load the plugin {path}: {describe(error)}") from error
    classes = {name: value for name, value in vars(module).items() if _is_strategy(value)}
    own = {name: c for name, c in classes.items() if c.__module__.startswith(plugin.files.package)}
    if not own:
        raise UserError(f"{path} defines no subclass of strategies.Strategy")
    if plugin.class_name is not None:
        if plugin.class_name not in own:
            raise UserError(f"{path}: {unknown('class', plugin.class_name, own)}")
        return own[plugin.class_name]
    defined = {c for c in own.values() if c.__module__ == module.__name__} or set(own.values())
    leaves = [c for c in defined if not any(other is not c and issubclass(other, c) for other in defined)]
    if len(leaves) > 1:
        names = sorted(c.__name__ for c in leaves)
        raise UserError(
            f"{path} defines several strategies ({', '.join(names)}); choose one, "
            f"as in {path.name}:class={names[0]}"
        )
    return leaves[0]
