"""Writing to and reading from the topics as a foreign client would: plain kafka-python and msgpack."""

import random
import threading
import time
from collections import defaultdict

import msgpack

from support.cluster import wait_until
from syscomb.kafka.transport.reader import Reader
from syscomb.kafka.transport.topics import describe_topics
from syscomb.kafka.wire.messages import now_ms

ENGINES = "east", "north", "west"

_WORDS = ["harbour", "ferry", "tide", "pilot", "crew", "cargo", "storm", "quay", "anchor", "lights", "north", "early"]
_WORDS += ["the", "a", "of", "in", "leaves", "waits", "turns", "reaches", "slowly", "today", "before", "after"]


def made_up_outputs(count, engines, seed=0):
    """Per segment, a source and each engine's noisy copy of it."""
    draw = random.Random(seed)

    def sentence(words):
        return " ".join(words).capitalize() + "."

    def garble(words):
        kept = [word if draw.random() > 0.15 else draw.choice(_WORDS) for word in words if draw.random() > 0.1]
        return sentence(kept or words)

    truths = (draw.choices(_WORDS, k=draw.randint(5, 12)) for _ in range(count))
    return [(sentence(words), {engine: garble(words) for engine in engines}) for words in truths]


def write_inputs(folder, count, seed=0):
    """Files of made-up segments, and the arguments with which `combine` and `submit` read them."""
    segments = made_up_outputs(count, ENGINES, seed)
    (folder / "source.txt").write_text("".join(f"{source}\n" for source, _ in segments))
    for engine in ENGINES:
        (folder / f"{engine}.txt").write_text("".join(f"{outputs[engine]}\n" for _, outputs in segments))
    return [*(folder / f"{engine}.txt" for engine in ENGINES), "--source", folder / "source.txt"]


class Feed:
    def __init__(self, broker, **settings):
        self._prefix = broker.prefix
        self._producer = broker.producer(**settings)

    def send_bytes(self, topic, key, value, **options):
        return self._producer.send(self._prefix + topic, value, key and key.encode(), **options)

    def send(self, topic, kind, id, *, partition=None, headers=None, key=None, **fields):
        value = msgpack.packb({"v": 1, "type": kind, "id": id, **fields})
        return self.send_bytes(topic, key or id, value, partition=partition, headers=headers)

    def request(self, id, engines, seconds=30, **fields):
        """Returns the times, for outputs to echo."""
        times = {"created": now_ms(), "deadline": now_ms() + round(seconds * 1000)}
        self.send("inbox", "request", id, engines=list(engines), **times, **fields)
        return times

    def output(self, id, engine, text, **fields):
        return self.send("inbox", "output", id, engine=engine, text=text, **fields)

    def flush(self):
        self._producer.flush(120)

    def close(self):
        self._producer.close(10)


class Tap:
    """Keeps every committed record of a topic, by key, with `arrived` (time.time()) and `headers` added."""

    def __init__(self, broker, topic, keep=lambda message: message):
        self.messages = defaultdict(list)
        self._keep = keep
        self._reader = Reader(broker, describe_topics(broker, [topic])[topic])
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def _listen(self):
        while not self._closed.is_set():
            records = self._reader.poll()
            arrived = time.time()
            for record in records:
                message = msgpack.unpackb(record.value) | {"arrived": arrived, "headers": record.headers}
                self.messages[record.key.decode()].append(self._keep(message))

    def first(self, key):
        return wait_until(lambda: self.messages.get(key), f"a record with the key {key}", 60)[0]

    def all(self):
        return [message for messages in list(self.messages.values()) for message in messages]

    def close(self):
        self._closed.set()
        self._thread.join()
        self._reader.close()
