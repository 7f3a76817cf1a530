"""The command tree. Each module in `commands` adds itself to it."""

from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from syscomb import __version__
from syscomb.cli.console import show_warnings
from syscomb.core.errors import SyscombError


class _PlainHelp:
    def get_help_option(self, ctx: Any) -> Any:
        """typer would show it as `--help <bool>`."""
        if option := super().get_help_option(ctx):  # type: ignore[misc]
            option.metavar = ""
        return option


class _Commands(_PlainHelp, TyperGroup):
    pass


class _Command(_PlainHelp, TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of a flag that is given twice, the parser would take the last in silence."""
        given: list[Any] = self.make_parser(ctx).parse_args(args=list(args))[2]
        for flag, count in Counter(given).items():
            if count > 1 and not flag.multiple and not flag.is_flag:
                raise SyscombError(f"{flag.opts[0]} takes one value, but is given {count}; run the command for each")
        show_warnings()
        return super().parse_args(ctx, args)


class _Group(typer.Typer):
    def __init__(self, summary: str, runs_alone: bool = False) -> None:
        super().__init__(
            cls=_Commands,
            help=summary,
            no_args_is_help=not runs_alone,
            add_completion=False,
            pretty_exceptions_enable=False,
        )

    def command(self, *args: Any, **settings: Any) -> Any:
        return super().command(*args, **settings, cls=_Command)


app = _Group("Combine the outputs of several machine-translation engines into a better translation.")


def _subgroup(name: str, summary: str) -> typer.Typer:
    group = _Group(summary)
    app.add_typer(group, name=name)
    return group


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print(f"syscomb {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


review_app = _Group("Review a project's doubtful units: on a page, or in a workbook.", runs_alone=True)
app.add_typer(review_app, name="review")
lm_app = _subgroup("lm", "Train and serve language models.")
case_app = _subgroup("case", "Train and apply case models.")
topics_app = _subgroup("topics", "Set up Kafka's topics.")
dead_letters_app = _subgroup("dead-letters", "List and replay the records that failed.")
engine_app = _subgroup("engine", "Train and run translation engines.")
