"""The flags that say how to combine. `combine` and `submit` share them all."""

from inspect import Parameter, Signature
from typing import Annotated, Any, get_args, get_origin

from typer import Option

from syscomb.core.options import OPTION_SPECS, OPTION_TYPES, Options, as_options


def _flag(name: str) -> Parameter:
    spec, kind = OPTION_SPECS[name], OPTION_TYPES[name]
    summary, least = spec.summary, None
    if get_origin(kind) is tuple:
        kind, summary = list[str] | None, f"{summary} Repeat the flag for several."
    elif get_origin(given := get_args(kind)[0]) is Annotated:
        kind, least = get_args(given)[0] | None, get_args(given)[1].ge
    flag = Option(spec.flag, help=summary, min=least, rich_help_panel="Request")
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, flag])


def request_flags(**given: Any) -> Options:
    """A group for `with_groups`, with a flag for each field of `Options`."""
    return as_options(given)


request_flags.__signature__ = Signature(  # type: ignore[attr-defined]
    [_flag(name) for name, spec in OPTION_SPECS.items() if spec.flag]
)
