"""Combine and finish on records made here, for what is hard to bring about on a broker."""

from functools import partial

import pytest

import syscomb
from support.queue_profiles import ENGINES
from support.queue_records import TOPICS, Log, sent
from support.traffic import made_up_outputs
from syscomb.core.profile import Profile, load_profile, save_profile
from syscomb.kafka.stages.combine import Decoders, LiveCombine
from syscomb.kafka.stages.failures import isolate
from syscomb.kafka.stages.finish import Finishers, LiveFinish
from syscomb.kafka.stages.job_combine import JobCombine
from syscomb.kafka.stages.job_finish import JobFinish
from syscomb.kafka.stages.profiles import Profiles
from syscomb.kafka.stages.scorers import Scorers
from syscomb.kafka.transport.outbox import Outbox

SEGMENTS = made_up_outputs(150, ENGINES)


def served(kind, path):
    return Profiles([str(path)], partial(kind, ["live", "job"], Scorers("test", [], None, 1)))


def through(stage, records):
    outbox = Outbox(TOPICS)
    stage.handle(records, outbox)
    return outbox


@pytest.fixture(scope="module")
def two_chunks(profiles):
    """Candidates of two jobs, interleaved in one partition. Their segments came as one plain message each."""
    segments, candidates = Log("job-segments"), Log("job-candidates")
    job = {"chunk_size": len(SEGMENTS), "profile_hash": load_profile(profiles.full).hash, "adapt_length": True}
    for name in "ab":
        for index, (source, outputs) in enumerate(SEGMENTS):
            position = {**job, "id": name, "index": index}
            segments.add("segment", str(index), key=f"{name}/0", source=source, outputs=outputs, job=position)
    combine = JobCombine(served(Decoders, profiles.full))
    for start, end in (0, 50), (150, 200), (200, 300), (50, 150):
        candidates.add_sent(through(combine, segments.records[start:end]))
    return candidates.records


def new_finish(profiles, committed=0, bookmark=""):
    finish = JobFinish(served(Finishers, profiles.full), chunk_timeout=60)
    return finish, finish.assign(0, committed, bookmark)


def texts(outbox, job):
    batches = (batch for batch in sent(outbox, "job-results") if batch["job"]["id"] == job)
    return [row["text"] for batch in batches for row in batch["results"]]


def test_a_new_owner_finishes_the_open_chunk_and_does_not_repeat_the_finished_one(profiles, two_chunks):
    segments = [syscomb.Segment(outputs, source) for source, outputs in SEGMENTS]
    expected = [result.text for result in syscomb.Combiner(profiles.full).combine_all(segments)]
    first = new_finish(profiles)[0]
    before = through(first, two_chunks[:3])
    second, start = new_finish(profiles, 3, first.bookmark(0, 3))
    after = through(second, two_chunks[start:])
    assert (texts(before, "a"), texts(before, "b")) == ([], expected)
    assert (texts(after, "a"), texts(after, "b")) == (expected, [])


def test_an_abandoned_chunk_is_reported_and_never_finished_in_part(profiles, two_chunks):
    finish = new_finish(profiles)[0]
    outbox = through(finish, two_chunks[:1])
    finish.advance(0, two_chunks[0].timestamp + 60_001, outbox)
    assert [(event["id"], event["event"]) for event in sent(outbox, "job-results")] == [("a", "chunk_lost")]


@pytest.mark.parametrize("adapt_length", [False, True, None])
def test_live_results_follow_recent_lengths_as_the_flag_or_else_the_profile_says(profiles, adapt_length):
    segments, candidates = Log("segments"), Log("candidates")
    for number, (source, outputs) in enumerate(SEGMENTS):
        segments.add("segment", str(number), source=source, outputs=outputs)
    candidates.add_sent(through(LiveCombine(served(Decoders, profiles.full), adapt_length), segments.records))
    results = sent(through(LiveFinish(served(Finishers, profiles.full), adapt_length), candidates.records), "results")
    assert len(results) == len(SEGMENTS) and (results[-1]["length_offset"] != 0) == (adapt_length is not False)


def test_a_job_keeps_its_profile_after_the_file_has_changed(tmp_path):
    old, new = Profile(mode="select"), Profile(mode="word")
    save_profile(old, tmp_path / "p.json")
    profiles = Profiles([str(tmp_path / "p.json")], lambda profile: profile)
    save_profile(new, tmp_path / "p.json")
    assert (profiles.pinned(new.hash), profiles.pinned(old.hash), profiles.named("p")) == (new, old, new)


def test_only_the_items_that_make_a_stage_raise_fail():
    outcomes = isolate(lambda batch: [12 // item for item in batch], [1, 0, 2, 3, 0, 4])
    assert [outcome if isinstance(outcome, int) else outcome.reason for outcome in outcomes] == [
        12,
        "stage",
        6,
        4,
        "stage",
        3,
    ]
