"""The options of the commands that use Kafka, in groups that several commands share."""

import logging
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from syscomb.cli.options import SCORER_HELP
from syscomb.core.display import printable

if TYPE_CHECKING:
    from syscomb.kafka.transport.broker import Broker
    from syscomb.kafka.transport.stage import Stage

_KAFKA, _RUNNING, _STAGES = "Kafka", "Running", "Stages"


def _setting(name: str, summary: str, panel: str, **limits: Any) -> Any:
    return typer.Option(envvar=f"SYSCOMB_{name}", help=summary, rich_help_panel=panel, **limits)


def broker_options(
    bootstrap: Annotated[str, _setting("BOOTSTRAP", "Brokers, as HOST:PORT with commas between.", _KAFKA)] = "",
    prefix: Annotated[str, _setting("PREFIX", "Starts the name of every topic and group.", _KAFKA)] = "syscomb.",
    security_protocol: Annotated[
        str, _setting("SECURITY_PROTOCOL", "PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.", _KAFKA)
    ] = "PLAINTEXT",
    ssl_cafile: Annotated[str | None, _setting("SSL_CAFILE", "The brokers' CA, in PEM.", _KAFKA)] = None,
    ssl_certfile: Annotated[str | None, _setting("SSL_CERTFILE", "A client certificate, in PEM.", _KAFKA)] = None,
    ssl_keyfile: Annotated[
        str | None, _setting("SSL_KEYFILE", "Its key, whose password is SYSCOMB_SSL_PASSWORD.", _KAFKA)
    ] = None,
    sasl_mechanism: Annotated[
        str, _setting("SASL_MECHANISM", "PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER.", _KAFKA)
    ] = "PLAIN",
    sasl_username: Annotated[
        str | None, _setting("SASL_USERNAME", "Its password is SYSCOMB_SASL_PASSWORD.", _KAFKA)
    ] = None,
    sasl_oauth_token_url: Annotated[
        str | None,
        _setting("SASL_OAUTH_TOKEN_URL", "Get tokens here, with that name and password.", _KAFKA),
    ] = None,
    sasl_oauth_scope: Annotated[str | None, _setting("SASL_OAUTH_SCOPE", "The scope to ask for.", _KAFKA)] = None,
    sasl_oauth_token_file: Annotated[
        str | None, _setting("SASL_OAUTH_TOKEN_FILE", "Or read the token from this file.", _KAFKA)
    ] = None,
    sasl_oauth_extensions: Annotated[
        str | None, _setting("SASL_OAUTH_EXTENSIONS", "NAME=VALUE with commas between, sent with a token.", _KAFKA)
    ] = None,
    sasl_aws_region: Annotated[
        str | None, _setting("SASL_AWS_REGION", "Or sign tokens for Amazon MSK's IAM in this region.", _KAFKA)
    ] = None,
) -> "Broker":
    """Passwords have no flag, since anyone on the machine can list a process's arguments."""
    given = dict(locals())
    from syscomb.kafka.transport.broker import Broker

    # kafka-python's log can quote records, and whatever matters in it also arrives as an exception.
    logging.getLogger("kafka").propagate = False
    return Broker.from_environment(**given)


@wraps(broker_options)
def optional_broker(**given: Any) -> "Broker | None":
    """The same flags, for a command that works without Kafka too."""
    return broker_options(**given) if given["bootstrap"] else None


@dataclass(frozen=True)
class RunOptions:
    """For every process that serves in a consumer group."""

    exactly_once: Annotated[
        bool, _setting("EXACTLY_ONCE", "Write output and offsets in one transaction.", _RUNNING)
    ] = False
    session_timeout: Annotated[
        float, _setting("SESSION_TIMEOUT", "Seconds until a dead worker's partitions move.", _RUNNING, min=1)
    ] = 10.0
    metrics_host: Annotated[str, _setting("METRICS_HOST", "For /metrics, /healthz, /readyz.", _RUNNING)] = "127.0.0.1"
    metrics_port: Annotated[
        int, _setting("METRICS_PORT", "0 picks a free port, and logs it.", _RUNNING, min=0, max=65535)
    ] = 0

    def serve(self, broker: "Broker", stages: "list[Stage]", every_second: Callable[[], None] = lambda: None) -> None:
        from syscomb.kafka.transport.session import GroupSettings
        from syscomb.kafka.worker import run_worker

        settings = GroupSettings(self.exactly_once, self.session_timeout)
        run_worker(broker, stages, settings, (self.metrics_host, self.metrics_port), every_second)


@dataclass(frozen=True)
class StageOptions:
    """For `worker` and `up`. Each stage takes those that concern it."""

    profile: Annotated[
        list[str] | None, _setting("PROFILE", "PATH or NAME=PATH; repeats. The first is the default.", _STAGES)
    ] = None
    engines: Annotated[str | None, _setting("ENGINES", "An engines file, for its judge and weights.", _STAGES)] = None
    cache: Annotated[str | None, _setting("CACHE", "A folder in which to keep the judge's verdicts.", _STAGES)] = None
    deadline: Annotated[
        float, _setting("DEADLINE", "Seconds to wait, for a request that names no deadline.", _STAGES, min=0, max=3600)
    ] = 2.0
    quorum: Annotated[
        int | None, _setting("QUORUM", "Go ahead once this many engines have translated.", _STAGES, min=1)
    ] = None
    horizon: Annotated[
        float, _setting("HORIZON", "Seconds past its deadline that a request is remembered.", _STAGES, min=0)
    ] = 30.0
    adapt_length: Annotated[
        bool | None,
        _setting("ADAPT_LENGTH", "Steer live results' length by the recent ones. Default: the profile's.", _STAGES),
    ] = None
    chunk_timeout: Annotated[
        float, _setting("CHUNK_TIMEOUT", "Seconds to wait for more of a job's chunk.", _STAGES, min=0)
    ] = 900.0
    scorer: Annotated[list[str] | None, _setting("SCORER", SCORER_HELP, _STAGES)] = None
    lm_pool: Annotated[list[str] | None, _setting("LM_POOL", "HOST:PORT of an LM pool; repeats.", _STAGES)] = None
    lm_key: Annotated[str | None, _setting("LM_KEY", "The pool's secret; best given by variable.", _STAGES)] = None
    lm_timeout: Annotated[
        float,
        _setting("LM_TIMEOUT", "Seconds until a live result goes on without the LM, or a scorer.", _STAGES, min=0.001),
    ] = 0.25

    def profiles(self) -> list[str]:
        return profile_arguments(self.profile)


def profile_arguments(given: list[str] | None) -> list[str]:
    """Typer cuts a variable at each space. Put together again the words that name a file only together."""
    words = list(given or ())
    if words != (variable := os.environ.get("SYSCOMB_PROFILE", "")).split():
        return words
    spans, arguments = [word.span() for word in re.finditer(r"\S+", variable)], []
    while spans:
        runs = [variable[spans[0][0] : end] for _, end in spans]
        files = [run for run in runs if os.path.isfile(run) or os.path.isfile(run.partition("=")[2])]  # noqa: PTH113
        arguments.append((files or runs)[-1])
        del spans[: runs.index(arguments[-1]) + 1]
    return arguments


Partitions = Annotated[
    int, _setting("PARTITIONS", "Per new topic; the most workers that a stage can use.", _KAFKA, min=1)
]
Replicas = Annotated[int | None, _setting("REPLICAS", "Per new topic; by default the cluster's choice.", _KAFKA, min=1)]
DEFAULT_PARTITIONS = 6

JobTimeout = Annotated[float, typer.Option("--timeout", min=0, help="Give up after this many seconds with no result.")]
AllowFailed = Annotated[bool, typer.Option("--allow-failed", help="Write a segment that failed as an empty line.")]
DEFAULT_JOB_TIMEOUT = 300.0


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def start_log(process_name: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_OneLine(f"%(asctime)s {process_name.replace('%', '%%')} %(levelname)s %(message)s"))
    logging.getLogger("syscomb").handlers = [handler]
    logging.getLogger("syscomb").setLevel(logging.INFO)
