"""`syscomb dead-letters list` and `replay`"""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from syscomb.cli.app import dead_letters_app
from syscomb.cli.console import note
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import broker_options
from syscomb.core.display import printable
from syscomb.core.errors import SyscombError

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@dead_letters_app.command("list")
@with_groups(broker=broker_options)
def list_letters(
    broker: "Broker",
    format: Annotated[Literal["text", "jsonl"], typer.Option(help="text has tabs between its columns.")] = "text",
) -> None:
    """Print each dead letter's name, time, origin, key, reason and cause."""
    from syscomb.kafka.client.dead_letters import read_dead_letters

    for letter in read_dead_letters(broker):
        message = letter.message
        row = {
            "name": letter.name,
            "time": datetime.fromtimestamp(letter.record.timestamp / 1000, UTC).isoformat(timespec="seconds"),
            "origin": f"{message['topic']}:{message['partition']}:{message['offset']}",
            "key": (message["key"] or b"").decode(errors="backslashreplace"),
            "reason": message["reason"],
            "cause": message["cause"],
        }
        print(json.dumps(row) if format == "jsonl" else "\t".join(map(printable, row.values())))


@dead_letters_app.command("replay")
@with_groups(broker=broker_options)
def replay_letters(
    broker: "Broker",
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="As listed, such as 0:17.")] = None,
    reason: Annotated[str | None, typer.Option(help="All that failed for this reason.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that are kept.")] = False,
) -> None:
    """Put the original records back on their topics, once the cause is mended. The letters stay listed."""
    from syscomb.kafka.client.dead_letters import read_dead_letters, replay

    if not (names or reason or everything):
        raise SyscombError("name the dead letters to replay, or give --reason or --all")
    wanted = set(names or ())
    # Read to the end first, or the replay could meet the dead letters that it causes.
    last = {letter.record.partition: letter.record.offset for letter in read_dead_letters(broker)}
    chosen = (
        letter
        for letter in read_dead_letters(broker)
        if letter.record.offset <= last.get(letter.record.partition, -1)
        and (everything or letter.name in wanted or letter.message["reason"] == reason)
    )
    replayed = 0
    for letter, refusal in replay(broker, chosen):
        if refusal:
            note(f"left {letter.name} out: {refusal}")
        else:
            wanted.discard(letter.name)
            replayed += 1
    note(f"replayed {replayed}")
    if wanted:
        raise SyscombError(f"could not replay {', '.join(sorted(wanted))}; see `syscomb dead-letters list`")
