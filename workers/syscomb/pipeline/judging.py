"""The steps that wait for the judge: its verdict on the engines' texts, on a mix of them, and on a repair."""

from collections.abc import Sequence

from syscomb.core.records import Result, Segment
from syscomb.core.spacing import edges
from syscomb.core.threads import in_thread
from syscomb.core.verdicts import UNJUDGED, Verdict, has_major
from syscomb.judge.client import Comparison, JudgeClient, Repair
from syscomb.judge.repair import Problem
from syscomb.pipeline.batcher import Batcher
from syscomb.pipeline.routing import params_for
from syscomb.pipeline.screening import screen, unmet_options
from syscomb.pipeline.state import EngineOutputs, Run
from syscomb.remote.briefing import looks_like_an_order
from syscomb.remote.requests import RequestParams
from syscomb.remote.untranslatable import has_nothing_to_translate


class Judging:
    """Each step sets `verdict` on the segments that it is given. Use it on one event loop."""

    def __init__(self, judge: JudgeClient, batcher: Batcher) -> None:
        self._judge, self._batcher = judge, batcher

    def serves(self, segment: Segment) -> bool:
        """Whether the judge takes the segment's languages."""
        return params_for(self._judge.queue.connector, "", segment.options) is not None

    def comparison(self, segment: Segment, texts: Sequence[str], run: Run) -> Comparison:
        return Comparison(segment.source or "", texts, self._params(segment, run))

    async def compare(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        """It reads every distinct text that has no certain fault, whatever the majority says."""
        wanted = []
        for each in answers:
            if needs_reading(each.segment.source, list(each.texts.values())):
                each.segment.verdict = each.segment.verdict or UNJUDGED
                wanted += [each] if each.segment.source else []
        distinct = [list(dict.fromkeys(each.texts.values())) for each in wanted]
        pairs = [(each.segment, text) for each, texts in zip(wanted, distinct, strict=True) for text in texts]
        screened = iter(await self._batcher.submit(screen, pairs))
        asked = []
        for each, texts in zip(wanted, distinct, strict=True):
            if not (sound := [text for text in texts if not next(screened).is_certainly_faulty]):
                each.segment.verdict = None  # the checks have said all that there is to say
            elif not set(sound) <= (each.segment.verdict or UNJUDGED).errors.keys():
                asked.append((each, self.comparison(each.segment, sound, run)))
        verdicts = await self._judge.compare([comparison for _, comparison in asked], run.until)
        for (each, _), verdict in zip(asked, verdicts, strict=True):
            if isinstance(verdict, Verdict):
                each.segment.verdict, each.judge_error = verdict, None
            else:
                each.judge_error = str(verdict)

    async def approve_mixes(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        """A mix of words is returned only if the judge has read it, and prefers it to what stands otherwise."""
        segments = [each.segment for each in answers if each.segment.verdict and each.segment.verdict.errors]
        if not (segments := [each for each in segments if run.profile.judged_mode(each.options) == "word"]):
            return
        combination = await in_thread(run.combination)
        mixes = await self._batcher.submit(combination.propose_mixes, segments)
        proposed = [(segment, mix) for segment, mix in zip(segments, mixes, strict=True) if mix]
        results = await self._batcher.submit(combination.combine, [segment for segment, _ in proposed])
        duels = [(segment, result.text, mix) for (segment, mix), result in zip(proposed, results, strict=True)]
        for segment, mix, verdict in await self._winners(duels, run):
            segment.verdict = verdict._replace(mix=mix)

    async def repair(self, answers: Sequence[EngineOutputs], run: Run) -> None:
        """A correction must pass the checks, and then win a comparison in which nothing says which is which."""
        segments = [each.segment for each in answers if each.texts and each.segment.source and not each.judge_error]
        if not segments:
            return
        results = await self._batcher.submit((await in_thread(run.combination)).combine, segments)
        wanted = [
            (segment, Repair(segment.source or "", result.text, problems, self._params(segment, run)))
            for segment, result in zip(segments, results, strict=True)
            if (problems := problems_of(segment, result))
            and not looks_like_an_order(" ".join([segment.source or "", *map(str, segment.outputs.values())]))
        ]
        corrections = await self._judge.correct([repair for _, repair in wanted], run.until)
        duels = [
            (segment, repair.text, _spaced_like(repair.text, correction))
            for (segment, repair), correction in zip(wanted, corrections, strict=True)
            if correction and correction.strip() not in ("", repair.text.strip())
        ]
        screened = await self._batcher.submit(screen, [(segment, correction) for segment, _, correction in duels])
        sound = [duel for duel, found in zip(duels, screened, strict=True) if not found.faults]
        for segment, correction, verdict in await self._winners(sound, run):
            segment.verdict = verdict._replace(repair=correction)

    async def _winners(self, duels: Sequence[tuple[Segment, str, str]], run: Run) -> list[tuple[Segment, str, Verdict]]:
        """Of (segment, its present text, a new one), the new ones that win, each with a verdict that has its errors."""
        asked = [self.comparison(segment, texts, run) for segment, *texts in duels]
        winners = []
        for (segment, present, new), fresh in zip(duels, await self._judge.compare(asked, run.until), strict=True):
            if isinstance(fresh, Verdict) and fresh.penalty(new) < fresh.penalty(present):
                earlier = segment.verdict or UNJUDGED
                winners.append((segment, new, earlier._replace(errors={**earlier.errors, new: fresh.errors[new]})))
        return winners

    def _params(self, segment: Segment, run: Run) -> RequestParams:
        params = params_for(self._judge.queue.connector, "", segment.options, run.caller)
        assert params
        return params


def needs_reading(source: str | None, texts: Sequence[str]) -> bool:
    """Engines that all agree need no judge. A lone engine's text has had no second opinion."""
    all_agree = len(texts) > 1 and len(set(texts)) == 1
    return bool(texts) and not all_agree and not (source is not None and has_nothing_to_translate(source))


def problems_of(segment: Segment, result: Result) -> list[Problem]:
    """The faults and major errors that are left in a result."""
    faults = dict.fromkeys([*result.faults, *unmet_options(segment, result.text)])
    major = [error for error in result.verdict or () if has_major([error])]
    return [*((fault.span, fault.detail) for fault in faults), *((error.span, error.note) for error in major)]


def _spaced_like(text: str, correction: str) -> str:
    before, after = edges(text)
    return before + correction.strip() + after
