"""Mistakes in starting the queue's commands: each gets one line with the remedy."""

import pytest
from kafka.admin import ConfigResource

import syscomb
from support.cluster import Cluster, free_port
from syscomb.kafka.transport import broker, topics


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        (["topics", "create", "--bootstrap", ""], "set SYSCOMB_BOOTSTRAP"),
        (["topics", "create", "--security-protocol", "SASL_SSL"], "SYSCOMB_SASL_PASSWORD"),
        (["topics", "create", "--ssl-cafile", "no-such.pem"], "no-such.pem: cannot be read"),
        (["topics", "create", "--replicas", 3], "cannot create the topic"),
        (["worker", "join", "--profile", "no-such.json"], "no-such.json: cannot be read"),
        (["worker", "join", "--profile", "a/p.json", "--profile", "b/p.json"], "NAME=PATH"),
        (["engine", "run", "--name", "a"], "--name and --command"),
    ],
)
def test_a_wrong_setting_gives_one_line(kafka, tmp_path, arguments, remedy):
    done = Cluster(kafka.bootstrap, tmp_path, partitions=0).run(*arguments, check=False)
    assert done.returncode == 1 and remedy in done.stderr and done.stderr.count("\n") == 1


def test_missing_topics_are_named(kafka, monkeypatch):
    monkeypatch.setattr(topics, "CONNECT_SECONDS", 0)
    with pytest.raises(syscomb.SyscombError, match=r"absent\.\w+ does not exist; run `syscomb topics create`"):
        syscomb.Client(kafka.bootstrap, prefix="absent.")


def test_a_broker_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(broker, "CONNECT_SECONDS", 0.5)
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(syscomb.SyscombError, match=f"cannot connect to Kafka at {address}"):
        syscomb.Client(address)


def test_creating_the_topics_again_changes_nothing(cluster):
    assert topics.create_topics(cluster.broker, partitions=9) == []
    assert topics.describe_topics(cluster.broker, ["inbox"])["inbox"].partitions == 3


def test_text_outlives_its_retention_by_hours_at_most(cluster):
    with cluster.broker.admin() as admin:
        name = f"{cluster.broker.prefix}inbox"
        configs = admin.describe_configs([ConfigResource("topic", name, ["segment.ms"])], config_filter="all")
    assert int(configs["topic"][name]["segment.ms"]["value"]) == 6 * 3_600_000
