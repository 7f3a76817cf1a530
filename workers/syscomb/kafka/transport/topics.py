"""The topics: creating them, and learning how they were created."""

import time
from collections.abc import Iterable, Mapping
from contextlib import closing
from typing import NamedTuple

from kafka.admin import ConfigResource
from kafka.partitioner.default import murmur2

from kafka import errors
from syscomb.core.errors import SyscombError
from syscomb.kafka.transport.broker import CONNECT_SECONDS, MAX_RECORD_BYTES, Broker

REQUESTS = "requests"
INBOX = "inbox"
SEGMENTS = "segments"
CANDIDATES = "candidates"
RESULTS = "results"
JOB_SEGMENTS = "job-segments"
JOB_CANDIDATES = "job-candidates"
JOB_RESULTS = "job-results"
DEAD_LETTERS = "dead-letters"
REPLIES = "replies."  # and then a client's name

_RETENTION_DAYS = {
    **dict.fromkeys((REQUESTS, INBOX, SEGMENTS, CANDIDATES, RESULTS), 1),
    **dict.fromkeys((JOB_SEGMENTS, JOB_CANDIDATES, JOB_RESULTS), 7),
    DEAD_LETTERS: 14,
}
_DAY_MS = 86_400_000
_SEGMENT_MS = _DAY_MS // 4  # Kafka deletes whole files, and by default writes to one for a week
_KAFKA_DEFAULT_RECORD_BYTES = 2**20
RECORD_FRAMING_BYTES = 1024  # the broker's limit counts the batch's and the record's own headers too


class MissingTopicError(SyscombError):
    """A worker that has been running waits for it to be made again."""


class TopicRefusedError(SyscombError):
    """The cluster would not create it."""


class Topic(NamedTuple):
    name: str  # with its prefix
    partitions: int
    max_bytes: int  # of a record's key, value and headers together

    def partition_of(self, key: bytes) -> int:
        """Where Java's client puts a key."""
        return (murmur2(key) & 0x7FFFFFFF) % self.partitions


def create_topics(broker: Broker, partitions: int, replicas: int | None = None) -> list[str]:
    """Create the topics that are missing, and return their names. `replicas` defaults to the cluster's choice."""
    shapes = {name: (1 if name == DEAD_LETTERS else partitions, days) for name, days in _RETENTION_DAYS.items()}
    with broker.explaining_errors():
        created = _create_missing(broker, shapes, replicas)
        describe_topics(broker, shapes)  # waits for their leaders
    return created


def create_reply_topic(broker: Broker, name: str) -> Topic:
    """Unless it exists. Replies go to its first partition."""
    _create_missing(broker, {REPLIES + name: (1, _RETENTION_DAYS[RESULTS])}, None)
    return describe_topics(broker, [REPLIES + name])[REPLIES + name]


def _create_missing(broker: Broker, shapes: Mapping[str, tuple[int, int]], replicas: int | None) -> list[str]:
    """`shapes` has each topic's partitions, and its retention in days."""
    with closing(broker.admin()) as admin:
        existing = set(admin.list_topics())
        wanted = {
            broker.prefix + name: {
                "num_partitions": partitions,
                "replication_factor": replicas or -1,
                "configs": {
                    "max.message.bytes": str(MAX_RECORD_BYTES),
                    "retention.ms": str(days * _DAY_MS),
                    "segment.ms": str(_SEGMENT_MS),
                    "message.timestamp.type": "LogAppendTime",  # deadlines must not depend on engines' clocks
                },
            }
            for name, (partitions, days) in shapes.items()
            if broker.prefix + name not in existing
        }
        for topic in admin.create_topics(wanted, raise_errors=False)["topics"] if wanted else ():
            if topic["error_code"] not in (0, errors.TopicAlreadyExistsError.errno):
                cause = topic.get("error_message") or errors.for_code(topic["error_code"]).__name__
                raise TopicRefusedError(f"cannot create the topic {topic['name']}: {cause}")
    return list(wanted)


def describe_topics(broker: Broker, names: Iterable[str]) -> dict[str, Topic]:
    """Look topics up by their names without the prefix, waiting a little for any that are being created."""
    short_names = {broker.prefix + name: name for name in names}
    give_up = time.monotonic() + CONNECT_SECONDS
    with closing(broker.admin()) as admin:
        while True:
            described = admin.describe_topics(list(short_names))
            fault = next((topic for topic in described if topic["error_code"]), None)
            if fault is None:
                break
            if fault["error_code"] == errors.TopicAuthorizationFailedError.errno:
                raise SyscombError(f"not allowed to use the topic {fault['name']}; grant the ACLs in deploy/README.md")
            if time.monotonic() > give_up:
                if fault["error_code"] != errors.UnknownTopicOrPartitionError.errno:
                    raise errors.for_code(fault["error_code"])(fault["name"])
                raise MissingTopicError(f"the topic {fault['name']} does not exist; run `syscomb topics create`")
            time.sleep(0.2)
        resources = [ConfigResource("topic", name, ["max.message.bytes"]) for name in short_names]
        configs = admin.describe_configs(resources, config_filter="all")["topic"]

    def max_bytes(name: str) -> int:
        # Without the DescribeConfigs right, the answer is empty.
        limit = configs[name].get("max.message.bytes", {}).get("value", _KAFKA_DEFAULT_RECORD_BYTES)
        return min(int(limit), broker.max_request_bytes) - RECORD_FRAMING_BYTES

    return {
        short_names[topic["name"]]: Topic(topic["name"], len(topic["partitions"]), max_bytes(topic["name"]))
        for topic in described
    }
