"""Groups what there is for each segment by the unit that it belongs to."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from syscomb.project.file_job import FileJob, Task

_Item = TypeVar("_Item")


def by_task(assignment: FileJob, items: Iterable[_Item]) -> Iterator[tuple[Task, list[_Item]]]:
    following = iter(items)
    for task in assignment.tasks:
        yield (
            task,
            list(islice(following, sum(not isinstance(each, str) for each in task.outline) if task.outline else 1)),
        )
