"""A profile's scorer on a real broker."""

import pytest

import syscomb
from support.cluster import await_ready
from support.core_data import noisy_corpus, write_corpus
from support.estimators import MockEstimator, trusting
from syscomb.core.profile import save_profile

SEGMENTS, REFERENCES = noisy_corpus({"a": 0.2, "b": 0.2, "c": 0.2}, 20)


@pytest.mark.parametrize("command", [("up", "--fused"), ("worker", "all")], ids=["in a pool", "in the worker"])
def test_jobs_and_live_requests_get_what_combine_gives_unless_the_scorer_is_late(cluster, tmp_path, command):
    judge = cluster.enter_context(MockEstimator())
    save_profile(trusting(), profile := tmp_path / "p.json")
    expected = list(syscomb.Combiner(profile, scorers=[judge.place]).combine_all(SEGMENTS))
    assert [each.text for each in expected] != [each.text for each in syscomb.Combiner().combine_all(SEGMENTS)]
    await_ready(cluster.start(*command, "--profile", profile, "--scorer", judge.place, "--lm-timeout", 3))
    inputs = *write_corpus(tmp_path, SEGMENTS, REFERENCES), "--source", tmp_path / "source.src"
    job = cluster.run("submit", *inputs, "--profile", profile).stdout.decode().splitlines()
    assert job == [each.text for each in expected]
    with syscomb.Client(cluster.broker.bootstrap, prefix=cluster.broker.prefix) as client:

        def ask(source):
            request = client.request(source, engines=list("abc"), deadline=60)
            for engine, text in SEGMENTS[0].outputs.items():
                client.send_output(request, engine, text)
            return client.result(request)

        result = ask(SEGMENTS[0].source)
        assert (result.text, result.risk, result.status) == (expected[0].text, expected[0].risk, "ok")
        judge.awake.clear()
        assert list(ask(SEGMENTS[0].source + " new").degraded) == ["scorer"]
