"""The kinds of engine, by their names in an engines file. Each is imported only when a file names it."""

KINDS = {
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
