"""The command tree. Each module in `commands` adds itself to it."""

import typer


def _group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


app = _group("Combine the outputs of several machine-translation engines into a better translation.")


def _subgroup(name: str, summary: str) -> typer.Typer:
    group = _group(summary)
    app.add_typer(group, name=name)
    return group


lm_app = _subgroup("lm", "Train and serve language models.")
case_app = _subgroup("case", "Train and apply case models.")
topics_app = _subgroup("topics", "Set up Kafka's topics.")
dead_letters_app = _subgroup("dead-letters", "List and replay the records that failed.")
engine_app = _subgroup("engine", "Train and run translation engines.")
