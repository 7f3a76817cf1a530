"""`syscomb submit`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from syscomb.cli import options
from syscomb.cli.app import app
from syscomb.cli.console import note, progress_bar
from syscomb.cli.file_flags import InputFlags, OutputFlags
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import DEFAULT_JOB_TIMEOUT, AllowFailed, JobTimeout, broker_options
from syscomb.cli.request_flags import request_flags
from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.options import Options
from syscomb.core.records import Result, Segment
from syscomb.project.combination import combine_files

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@app.command()
@with_groups(inputs=InputFlags, outputs=OutputFlags, request_options=request_flags, broker=broker_options)
def submit(
    hyps: options.Hypotheses,
    broker: "Broker",
    inputs: InputFlags,
    outputs: OutputFlags,
    request_options: Options,
    profile: options.ProfilePath = None,
    adapt_length: options.AdaptLength = None,
    detach: Annotated[
        bool, typer.Option("--detach", help="Print the job's id for `collect`, and do not wait.")
    ] = False,
    resume: Annotated[
        str | None, typer.Option(metavar="JOB", help="Go on with this job, given the same input.")
    ] = None,
    timeout: JobTimeout = DEFAULT_JOB_TIMEOUT,
    allow_failed: AllowFailed = False,
    jobs: Annotated[int, typer.Option(hidden=True)] = 0,  # so that a command line for `combine` works here too
) -> None:
    """Combine engines' outputs as a job on Kafka's workers, with the same result as `combine`."""
    from syscomb.core.profile import Profile, load_profile
    from syscomb.kafka.client.jobs import Job

    if detach and (outputs.output or outputs.review):
        raise SyscombError("--detach does not wait for the results; give -o and --review to `syscomb collect` instead")
    loaded = load_profile(profile) if profile else Profile()
    adapts = loaded.adapts(adapt_length)
    given = inputs.read(hyps, request_options)

    def checked(segments: Iterator[Segment]) -> Iterator[Segment]:
        for number, segment in enumerate(segments):
            loaded.check_engines(segment.outputs)
            loaded.check_pair(segment.options)
            if number == CHUNK_SEGMENTS:
                note(f"if this is interrupted, run it again with --resume {job.id}")
            yield segment

    def send_and_wait(segments: Iterator[Segment]) -> Iterator[Result]:
        job.send(checked(segments), loaded.hash, adapts, report)
        yield from job.results(timeout, allow_failed, report)

    with Job(broker, resume) as job, progress_bar() as report:
        if detach:
            job.send(checked(given.segments), loaded.hash, adapts, report)
        else:
            combine_files(given, outputs.destination([*inputs.paths(hyps), profile]), send_and_wait)
    if detach:
        print(job.id)
