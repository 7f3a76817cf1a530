"""The space around a text, which a translation keeps."""


def edges(text: str) -> tuple[str, str]:
    """Before it, and after it."""
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
