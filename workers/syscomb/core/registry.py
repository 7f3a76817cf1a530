"""Lists the checks, connectors, formats and scorers by name: syscomb's own, and those of installed plugins."""

import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from syscomb.core.errors import SyscombError

_Item = TypeVar("_Item")


class Plugin(NamedTuple):
    """An entry point of an installed package."""

    group: str
    name: str
    path: str  # MODULE:ATTRIBUTE

    def load(self) -> Any:
        try:
            return resolve_name(self.path)
        except Exception as error:
            raise SyscombError(
                f"the plugin {self.name} of {self.group} cannot be imported ({error!r:.200}); mend or uninstall it"
            ) from None

    def load_subclass(self, base: type) -> Any:
        if not isinstance(loaded := self.load(), type) or not issubclass(loaded, base):
            raise SyscombError(
                f"the plugin {self.name} of {self.group} must be a subclass of {base.__name__}; mend or uninstall it"
            )
        return loaded


@cache
def _plugins(group: str, search_path: tuple[str, ...]) -> dict[str, Plugin]:
    """The search reads a file of every installed package, so it is repeated only when the path changes."""
    from importlib.metadata import entry_points

    found = (Plugin(group, each.name, f"{each.module}:{each.attr or ''}") for each in entry_points(group=group))
    return {plugin.name: plugin for plugin in sorted(found)}


class Registry(Mapping[str, _Item]):
    """The built-in names in their order, then the entry points of `group`, which cannot replace one of them.

    A built-in item that is given as "MODULE:ATTRIBUTE" is imported when it is looked up, as a plugin is.
    `adapt` makes an item of a plugin.
    """

    def __init__(self, group: str, built_in: Mapping[str, _Item | str], adapt: Callable[[Plugin], _Item]) -> None:
        self.group, self._built_in, self._adapt = group, built_in, adapt

    @property
    def plugins(self) -> dict[str, Plugin]:
        return _plugins(self.group, tuple(sys.path))

    def __getitem__(self, name: str) -> _Item:
        if name not in self._built_in:
            return self._adapt(self.plugins[name])
        item = self._built_in[name]
        return resolve_name(item) if isinstance(item, str) else item

    def __contains__(self, name: object) -> bool:
        return name in self._built_in or name in self.plugins

    def __iter__(self) -> Iterator[str]:
        return iter({**self._built_in, **self.plugins})

    def __len__(self) -> int:
        return len({*self._built_in, *self.plugins})
