"""Combines engines' files, and writes the results."""

from collections.abc import Iterator

from syscomb.core.records import Result, Segment
from syscomb.project.destination import Combine, Destination
from syscomb.project.segments import OpenedInput


def combine_files(given: OpenedInput, destination: Destination, combine: Combine) -> None:
    """In a catalogue that exists, what syscomb wrote is replaced. With a source to go by, people's texts stay."""
    if not (job := given.job):
        destination.write_lines(given.segments, combine, None)
        return
    catalogue, segments = job.catalogue, job.segments
    has_source = all(segment.source is not None for segment in segments)
    if not (target := destination.target_for(catalogue, "machine" if has_source else "all")):
        destination.write_lines(given.segments, combine, catalogue)
        return
    catalogue.reopen(task.unit.id for task in job.tasks)
    target.merge(segments[0].options.target_lang if segments else None)
    rest = job._replace(
        tasks=[task for task in job.tasks if not target.stays(task.unit.id)],
        segments=[segment for segment in segments if not target.stays(segment.id or "")],
    )

    def combine_the_rest(wanted: Iterator[Segment]) -> Iterator[Result]:
        """All are combined, since a job's input must not depend on where it is collected to."""
        return (result for result in combine(wanted) if not target.stays(result.id or ""))

    destination.write_catalogue(target, rest, given.segments, combine_the_rest)
