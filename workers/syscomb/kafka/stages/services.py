"""The pipeline of a worker that calls engines or a judge."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from syscomb.connectors.engines_file import EnginesFile
from syscomb.core.threads import BackgroundLoop
from syscomb.kafka.connector_metrics import watch_queues
from syscomb.pipeline.flow import Pipeline
from syscomb.pipeline.services import Services


@contextmanager
def running_pipeline(file: EnginesFile, cache: Path | None) -> Iterator[tuple[Pipeline, BackgroundLoop]]:
    pipeline = Pipeline(Services(file, cache))
    with closing(BackgroundLoop()) as loop:
        watch_queues(pipeline.services.queues)
        try:
            yield pipeline, loop
        finally:
            loop.run(pipeline.close()).result()
