"""The kinds of engine, by their names in an engines file. Each is imported only when a file names it."""

from syscomb.core.registry import Plugin, Registry
from syscomb.remote.contract import Connector

_BUILT_IN = {
    "azure": "syscomb.connectors.azure:Azure",
    "command": "syscomb.connectors.command:Command",
    "deepl": "syscomb.connectors.deepl:DeepL",
    "google": "syscomb.connectors.google:Google",
    "libretranslate": "syscomb.connectors.libretranslate:LibreTranslate",
    "openai": "syscomb.connectors.openai:OpenAI",
    "python": "syscomb.connectors.python:PythonFunction",
    "trained": "syscomb.connectors.trained:Trained",
    "transformers": "syscomb.connectors.transformers:Transformers",
}


def _plugin_kind(plugin: Plugin) -> type[Connector]:
    """A plugin is a function, as the kind `python` takes."""
    from syscomb.connectors.python import kind_of

    return kind_of(plugin.path)


KINDS: Registry[type[Connector]] = Registry("syscomb.connectors", _BUILT_IN, _plugin_kind)
