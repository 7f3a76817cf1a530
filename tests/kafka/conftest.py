import shutil
from contextlib import closing

import pytest

from support.cluster import Cluster, LocalKafka, await_ready
from support.programs import require
from support.queue_profiles import make_profiles
from support.traffic import Feed, Tap


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    require("java", "mvn")
    # A group's first join is slow on a real cluster, and a delay of zero would hide mistakes in waiting for it.
    with LocalKafka(tmp_path_factory.mktemp("kafka"), "--set", "group.initial.rebalance.delay.ms=400") as kafka:
        yield kafka


@pytest.fixture
def cluster(kafka, tmp_path):
    with Cluster(kafka.bootstrap, tmp_path) as cluster:
        yield cluster


@pytest.fixture
def feed(cluster):
    with closing(Feed(cluster.broker)) as feed:
        yield feed


@pytest.fixture
def tap(cluster, stack):
    """Opens a Tap on a topic."""
    return lambda topic: stack.enter_context(closing(Tap(cluster.broker, topic)))


@pytest.fixture(scope="session")
def profiles(tmp_path_factory):
    """Files of two profiles: `plain`, and `full` with a language model, a case model and a length ratio."""
    return make_profiles(tmp_path_factory.mktemp("profiles"))


@pytest.fixture(scope="session")
def pipeline(kafka, profiles, tmp_path_factory):
    """The pool and one of each worker, serving both profiles. Tests that share it leave it running."""
    with Cluster(kafka.bootstrap, tmp_path_factory.mktemp("pipeline"), lm_timeout=2) as cluster:
        cluster.pool = cluster.start_pool(profiles.models)
        cluster.changing = shutil.copy(profiles.plain, cluster.folder / "changing.json")
        served = (f"--profile={path}" for path in (profiles.plain, profiles.full, cluster.changing))
        cluster.workers = cluster.start_workers(*served)
        await_ready(cluster.pool)
        yield cluster
