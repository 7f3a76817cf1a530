"""The judge's part in `audit`, `tune` and `explain`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from syscomb.cli.console import print_table, warn
from syscomb.cli.usage import dollars, print_usage
from syscomb.core.errors import SyscombError
from syscomb.core.records import Segment
from syscomb.remote.usage import check_usage

if TYPE_CHECKING:
    from syscomb.tuning.ratings import Ratings

_ADVICE = {1: "keep", 2: "demote to tier = 2", None: "drop"}


def with_verdicts(
    segments: Iterable[Segment], engines: Path, cache: Path | None, profile: Path | None
) -> list[Segment]:
    """As `combine` would have them."""
    from syscomb.pipeline.combiner import Combiner

    with Combiner(profile, engines=engines, cache=cache) as combiner:
        judged = list(combiner.judge_all(segments))
    print_usage(combiner.usage)
    check_usage(combiner.usage)
    return judged


def rated_by_judge(segments: Sequence[Segment], engines: Path, cache: Path | None) -> "Ratings":
    """Only the engines' own texts count here, so no repair is paid for."""
    from syscomb.connectors.engines_file import open_judge
    from syscomb.core.profile import Profile
    from syscomb.pipeline.engine_client import EngineClient
    from syscomb.tuning.verdicts import verdict_ratings

    if not (file := open_judge(engines)).judge:
        raise SyscombError(f"{engines}: has no [judge]; add one, or leave out --engines")
    file.judge.repair = False
    client = EngineClient(file, Profile(), cache)
    try:
        judged = [replace(each.segment, weights=None) for each in client.judge_all(segments)]
    finally:
        client.close()
        print_usage(client.usage)
    check_usage(client.usage)
    return verdict_ratings(judged)


def print_engine_records(ratings: "Ratings", engines: Path) -> None:
    from syscomb.connectors.engines_file import read_engines
    from syscomb.pipeline.estimates import cost_alone
    from syscomb.tuning.verdicts import engine_records

    connectors, rows = read_engines(engines, to_ask=False).connectors, list[list[str]]()
    for name, (wins, penalty, major, removes, tier) in engine_records(ratings).items():
        cost = cost_alone(connectors[name], ratings.segments) if name in connectors else None
        figures = f"{wins:.0%}", f"{penalty:.2f}", f"{major:.0%}", f"{removes:.0%}" if rows else ""
        rows.append([name, *figures, dollars(cost), _ADVICE[tier]])
    print(f"By the judge, on the {len(ratings.rated_lines())} of {len(ratings.segments)} segments that it compared:\n")
    print_table(["engine", "wins", "penalty", "major errors", "errors it removes", "cost", "advice"], rows)


def print_agreement(judge: "Ratings", people: "Ratings") -> None:
    from syscomb.tuning.verdicts import agreement

    found, digits = agreement(judge, people), people.digits
    if not found.pairs:
        warn("no two texts are told apart by both the judge and your scores; rate several engines on the same lines")
        return
    print(f"\nThe judge orders {found.same_order:.0%} of {found.pairs} pairs as your scores do; chance would give 50%.")
    print(
        f"Its favourites score {found.gain:+.{digits}f} against {found.best_engine}, your best engine "
        f"(95% interval {found.low:+.{digits}f} to {found.high:+.{digits}f})."
    )
    if found.gain < 0:
        warn(f"this judge chooses worse than {found.best_engine} alone; try a stronger model")
