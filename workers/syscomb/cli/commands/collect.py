"""`syscomb collect`"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli.app import app
from syscomb.cli.console import progress_bar
from syscomb.cli.file_flags import InputFlags, OutputFlags
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import DEFAULT_JOB_TIMEOUT, AllowFailed, JobTimeout, broker_options
from syscomb.cli.request_flags import request_flags
from syscomb.core.errors import SyscombError
from syscomb.core.options import Options
from syscomb.core.records import Result, Segment
from syscomb.project.combination import combine_files
from syscomb.project.segments import OpenedInput

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@app.command()
@with_groups(inputs=InputFlags, outputs=OutputFlags, request_options=request_flags, broker=broker_options)
def collect(
    job_id: Annotated[str, typer.Argument(metavar="JOB", help="The id that `submit` printed.")],
    broker: "Broker",
    inputs: InputFlags,
    outputs: OutputFlags,
    request_options: Options,
    hyps: Annotated[
        list[str] | None,
        typer.Argument(metavar="[HYP]...", help="What `submit` was given, to write a catalogue back or for --review."),
    ] = None,
    timeout: JobTimeout = DEFAULT_JOB_TIMEOUT,
    allow_failed: AllowFailed = False,
) -> None:
    """Wait for a job that was submitted earlier, and write its results in order."""
    from syscomb.kafka.client.jobs import Job

    if not hyps and (outputs.review or inputs.source):
        raise SyscombError("a job does not keep its input; after its id, give the files that `submit` was given")

    def results(segments: Iterator[Segment]) -> Iterator[Result]:
        collected = job.results(timeout, allow_failed, report)
        for result, segment in zip_longest(collected, segments):
            if hyps and (result is None or segment is None or result.id != segment.id):
                raise SyscombError(f"the job {job_id} had other input; give the files and flags of its `submit`")
            yield result

    given = inputs.read(hyps, request_options) if hyps else OpenedInput(iter(()))
    with Job(broker, job_id) as job, progress_bar() as report:
        combine_files(given, outputs.destination(inputs.paths(hyps or ())), results)
