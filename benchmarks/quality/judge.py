"""Replays a judge's stored verdicts through a mock server, and scores the results by people's ratings."""

import json
import os
import re
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.rated import load_rated
from benchmarks.quality.risk import found
from benchmarks.suites import parse_suites, print_row, with_interval
from support.judges import MockJudge
from support.services import KEY
from syscomb import Combiner, Options, Segment, Translator
from syscomb.combiner.finish.risk import signs_of_judged_risk
from syscomb.core.records import Phrasing
from syscomb.core.verdicts import PENALTIES
from syscomb.tuning.ratings import read_ratings


def _records(path: Path) -> list[dict]:
    return list(map(json.loads, path.read_text("utf-8").splitlines()))


class Replay:
    """One half of a suite, with the four engines that the judge read, in people's order on the tune half."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.rated, self.verdicts = folder, load_rated(folder), _records(folder / "verdicts.jsonl")
        self.engines = list(next(each for each in self.verdicts if each.get("judged", True))["errors"])
        self.outputs = self.rated.half.outputs
        source_lang, target_lang = folder.parent.name.split("-")[-2:]
        # The key tells the mock which line it is shown.
        self.segments = [
            replace(each, options=Options(key=str(line), source_lang=source_lang, target_lang=target_lang))
            for line, each in enumerate(self.rated.half.only(self.engines).segments())
        ]

    def strong(self, segment: dict) -> dict:
        stored, labels = self.verdicts[line := int(segment["key"])], segment["candidates"]
        errors = {self.outputs[name][line].strip(): own for name, own in stored.get("errors", {}).items()}
        best = [self.outputs[name][line].strip() for name in stored.get("best", ())]
        return {
            "errors": {label: errors.get(text.strip(), []) for label, text in labels.items()},
            "best": next((label for label, text in labels.items() if text.strip() in best), None),
        }

    def weak(self) -> Callable[[dict], dict]:
        """GEMBA-MQM gave only a penalty for each text, so its errors have no spans, and it names no best."""
        ratings = read_ratings(self.folder / "judge", self.rated.half.segments(), print)

        def judge(segment: dict) -> dict:
            line, errors = int(segment["key"]), {}
            for label, text in segment["candidates"].items():
                penalty = -np.nanmean(ratings.scores[line][[each == text for each in ratings.texts[line]]])
                major, minor = divmod(round(np.nan_to_num(penalty)), 5)
                errors[label] = [{"severity": "major"}] * major + [{"severity": "minor"}] * minor
            return {"errors": errors}

        return judge

    def plain_rule(self) -> list[str]:
        def penalty(stored: dict, name: str) -> float:
            errors = stored.get("errors", {}).get(name, [])
            return sum(PENALTIES[each["severity"]] for each in errors) - 0.5 * (name in stored.get("best", ()))

        winners = [min(self.engines, key=lambda name: penalty(stored, name)) for stored in self.verdicts]
        return [self.outputs[name][line] for line, name in enumerate(winners)]

    def in_tiers(self, judge: dict) -> tuple[list[str], float]:
        """The texts, and the share of the source's characters that the second tier was sent."""

        def engine(name: str, tier: int) -> dict:
            def answer(texts: list[str]) -> list[str]:
                return [self.outputs[name][int(text.split()[1])] for text in texts]

            return {"kind": "python", "function": answer, "tier": tier, "batch_texts": 1}

        engines = {name: engine(name, 1 + place // 2) for place, name in enumerate(self.engines)}
        segments = [
            replace(each, options=replace(each.options, mode="select"), phrasing=Phrasing(f"line {line}", str))
            for line, each in enumerate(self.segments)
        ]
        with Translator({"engines": engines, "judge": judge}) as translator:
            asked = list(translator.ask_all(segments))
        sizes = np.array([len(each.source) for each in segments])
        share = sizes[[len(each.outputs) > 2 for each in asked]].sum() / sizes.sum()
        return [each.text for each in Combiner().combine_all(asked)], share

    def by_scores(self, texts: Sequence[str]) -> np.ndarray:
        return self.rated.of_texts(self.rated.errors, texts)

    def by_spans(self, texts: Sequence[str]) -> np.ndarray:
        """A mix is cut into the longest runs that some engine wrote. Each has the errors that people marked there."""
        totals = np.zeros(len(texts))
        for line, (text, marked) in enumerate(zip(texts, _records(self.folder / "spans.jsonl"), strict=True)):
            written, start = {name: own[line] for name, own in self.outputs.items()}, 0
            ends = [word.end() for word in re.finditer(r"\w+|\W", text)]
            writers = [name for name, own in written.items() if own == text]
            while start < len(text):
                runs = (text[start:end] for end in reversed(ends) if end > start)
                run = next((run for run in runs if any(run in written[name] for name in self.engines)), text[start])
                names = writers or [name for name, own in written.items() if run in own]
                totals[line] += np.mean([_penalty_in(run, written[name], marked[name]) for name in names] or [0])
                start += len(run)
        return totals


def _penalty_in(run: str, text: str, marked: list[dict]) -> float:
    """An error that was marked in the source is shared out by length."""
    start = text.index(run)
    inside = [
        start <= sum(each["span"]) / 2 <= start + len(run) if each["span"] else len(run) / len(text) for each in marked
    ]
    return sum(each["penalty"] * share for each, share in zip(marked, inside, strict=True))


@contextmanager
def served(judge: Callable[[dict], dict]) -> Iterator[tuple[dict, MockJudge]]:
    os.environ["MOCK_KEY"] = KEY
    with closing(MockJudge(judge)) as mock:
        yield mock.settings(repair=False), mock


def _in_mode(segments: Sequence[Segment], mode: str) -> list[Segment]:
    return [replace(each, options=replace(each.options, mode=mode)) for each in segments]


def _judged(replay: Replay, judge: Callable[[dict], dict]) -> tuple[list[Segment], float]:
    """Also how many characters the judge was sent, for each of the distinct texts and sources."""
    with served(judge) as (settings, mock), Combiner(engines={"judge": settings}) as combiner:
        segments = list(combiner.judge_all(_in_mode(replay.segments, "select")))
    sent = sum(len(message["content"]) for call in mock.calls for message in call.body["messages"])
    return segments, sent / sum(len(each["source"] + "".join(each["candidates"].values())) for each in mock.segments)


def fit_risk(replays: Sequence[Replay]) -> list[float]:
    signs, labels = [], []
    for own, replay in zip(np.eye(len(replays)), replays, strict=True):
        decoded = Combiner().combination.decode(_judged(replay, replay.strong)[0])
        major = replay.rated.of_texts(1.0 * replay.rated.major, [each.paths[0].text for each in decoded])
        for each, label in zip(decoded, major, strict=True):
            if each.paths[0].verdict is not None:
                signs.append([*own, *signs_of_judged_risk(each, each.paths[0])[1:]])
                labels.append(label)
    model = LogisticRegression(C=1, fit_intercept=False, solver="newton-cholesky")
    model.fit(signs * 2, np.repeat([1, 0], len(signs)), [*labels, *(1 - np.array(labels))])
    constants, weights = np.split(model.coef_[0], [len(replays)])
    return np.round([constants.mean(), *weights], 2).tolist()


def measure(replay: Replay, draws: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each figure, for all lines and then for each resample."""
    combiner, first = Combiner(), replay.outputs[replay.engines[0]]

    def texts(segments: Sequence[Segment], mode: str) -> list[str]:
        return [each.text for each in combiner.combine_all(_in_mode(segments, mode))]

    def change(own: Sequence[str], errors: Callable[[Sequence[str]], np.ndarray] = replay.by_scores) -> np.ndarray:
        return draws @ errors(own) / (draws @ errors(first)) - 1

    judged, overhead = _judged(replay, replay.strong)
    yield "No judge, `select`", change(texts(replay.segments, "select"))
    yield "The lowest penalty, with no checks", change(replay.plain_rule())
    yield "`select`", change(selected := texts(judged, "select"))
    with served(replay.strong) as (settings, _):
        tiered, share = replay.in_tiers(settings)
    yield "Two tiers of two, `select`", change(tiered)
    if (replay.folder / "spans.jsonl").is_file():
        yield "`sentence`, by spans", change(mixed := texts(judged, "sentence"), replay.by_spans)
        proposed = combiner.combination.propose_mixes(_in_mode(judged, "word"))
        yield (
            "`word`, by spans, if every mix is approved",
            change([new or old for new, old in zip(proposed, mixed, strict=True)], replay.by_spans),
        )
    if (replay.folder / "judge").is_dir():
        yield "The weak judge, `select`", change(texts(_judged(replay, replay.weak())[0], "select"))
    risks = np.array([each.risk for each in combiner.combine_all(judged)])
    yield (
        "Major errors in the riskiest fifth",
        found(risks, replay.rated.of_texts(1.0 * replay.rated.major, selected), draws),
    )
    yield "Text sent to the second tier", np.full(len(draws), share)
    yield "Sent to the judge, beyond the texts", np.full(len(draws), overhead - 1)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="print the weights of the risk that the tune halves give")
    suites, given = parse_suites(parser)
    folders = {suite.name: suite.folder / ("tune" if given.fit else suite.held_out) for suite in suites}
    replays = {name: Replay(folder) for name, folder in folders.items() if (folder / "verdicts.jsonl").is_file()}
    if given.fit:
        print(fit_risk(list(replays.values())))
        return
    rows, random = defaultdict(dict), np.random.default_rng(0)
    for name, replay in replays.items():
        for row, figures in measure(replay, np.vstack([np.ones(len(replay.segments)), replay.rated.resamples(random)])):
            rows[row][name] = figures
    print_row("", "Mean (95% interval)", *replays, header=True)
    for row, figures in rows.items():
        cells = [f"{figures[name][0]:+.1%}" if name in figures else "" for name in replays]
        print_row(row, with_interval(np.mean(list(figures.values()), axis=0), "+.1%"), *cells)


if __name__ == "__main__":
    main()
