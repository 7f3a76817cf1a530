"""`syscomb topics create`"""

from typing import TYPE_CHECKING

from syscomb.cli.app import topics_app
from syscomb.cli.console import note
from syscomb.cli.groups import with_groups
from syscomb.cli.queue_options import DEFAULT_PARTITIONS, Partitions, Replicas, broker_options

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker


@topics_app.command("create")
@with_groups(broker=broker_options)
def create(broker: "Broker", partitions: Partitions = DEFAULT_PARTITIONS, replicas: Replicas = None) -> None:
    """Create the topics that are missing. Delete the reply topics that killed clients left over a day ago."""
    from syscomb.kafka.transport.replies import delete_abandoned
    from syscomb.kafka.transport.topics import create_topics

    created = create_topics(broker, partitions, replicas)
    note(f"created {', '.join(created)}" if created else "all topics exist")
    if deleted := delete_abandoned(broker):
        note(f"deleted {len(deleted)} abandoned reply topic(s)")
