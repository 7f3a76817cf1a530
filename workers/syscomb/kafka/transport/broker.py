"""Where Kafka is, how to sign in, and clients with the settings that this pipeline relies on."""

import logging
import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Self

from kafka.errors import KafkaError, RequestTimedOutError

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from syscomb.core.errors import SyscombError
from syscomb.kafka.transport.internals import tolerate_odd_header_names
from syscomb.kafka.transport.tokens import FileTokens, MskTokens, ServerTokens, Tokens

MAX_RECORD_BYTES = 8 * 2**20  # holds the per-word details of a segment at limits.MAX_SEGMENT_BYTES
FETCH_BYTES = 4 * 2**20
CONNECT_SECONDS = 10
_IDLE_MS = 180_000  # Azure drops a connection, without a word, after 240 idle seconds

_PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER")


class BrokerUnreachableError(SyscombError):
    """No bootstrap address let us in."""


class _LastFailure(logging.Handler):
    """kafka-python raises one timeout for a closed port, a wrong CA and a wrong password. Only its log tells which."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Bootstrap connection to") and isinstance(record.args, tuple):
            if self.cause and isinstance(record.args[1], RequestTimedOutError):
                return  # the last try is cut short by the deadline
            # A broker that refuses a login also hangs up, and over TLS that is often noticed first.
            hung_up = "the broker hung up, as it does for a wrong protocol or password"
            self.cause = hung_up if "socket disconnected" in str(record.args[1]) else str(record.args[1])


@dataclass(frozen=True, slots=True)
class Broker:
    """Each field is also a variable: `sasl_password` is SYSCOMB_SASL_PASSWORD."""

    bootstrap: str = ""
    prefix: str = "syscomb."
    security_protocol: str = "PLAINTEXT"
    ssl_cafile: str | None = None
    ssl_certfile: str | None = None
    ssl_keyfile: str | None = None
    ssl_password: str | None = field(default=None, repr=False)
    sasl_mechanism: str = "PLAIN"
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    sasl_oauth_token_url: str | None = None
    sasl_oauth_scope: str | None = None
    sasl_oauth_token_file: str | None = None
    sasl_oauth_extensions: str | None = None
    sasl_aws_region: str | None = None

    @classmethod
    def from_environment(cls, **given: str | None) -> Self:
        """What is not given comes from its variable."""
        found = {entry.name: os.environ.get(f"SYSCOMB_{entry.name.upper()}") for entry in fields(cls)}
        return cls(**{name: value for name, value in [*found.items(), *given.items()] if value is not None})

    def __post_init__(self) -> None:
        if not self.bootstrap:
            raise SyscombError("no Kafka broker is named; set SYSCOMB_BOOTSTRAP or --bootstrap to HOST:PORT")
        for value, known in (self.security_protocol, _PROTOCOLS), (self.sasl_mechanism, _MECHANISMS):
            if value not in known:
                raise SyscombError(f"{value} is not supported; choose from {', '.join(known)}")
        sources = self.sasl_oauth_token_url, self.sasl_oauth_token_file, self.sasl_aws_region
        if sum(map(bool, sources)) != self._uses_tokens:
            raise SyscombError(
                "OAUTHBEARER, SASL_SSL or SASL_PLAINTEXT, and one of SYSCOMB_SASL_OAUTH_TOKEN_URL, "
                "SYSCOMB_SASL_OAUTH_TOKEN_FILE and SYSCOMB_SASL_AWS_REGION go together; see deploy/README.md"
            )
        needs_password = self.security_protocol.startswith("SASL") and not any(sources[1:])
        if needs_password and not (self.sasl_username and self.sasl_password):
            raise SyscombError(f"{self.security_protocol} needs SYSCOMB_SASL_USERNAME and SYSCOMB_SASL_PASSWORD")
        for path in self.ssl_cafile, self.ssl_certfile, self.ssl_keyfile:
            if path and not os.access(path, os.R_OK):
                raise SyscombError(f"{path}: cannot be read; check the path")
        if self.ssl_certfile and self.security_protocol.endswith("SSL"):
            try:  # without a password, OpenSSL would ask the terminal for one
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
                context.load_cert_chain(self.ssl_certfile, self.ssl_keyfile, self.ssl_password or "")
            except ssl.SSLError:
                remedy = "check that both are PEM and belong together, and SYSCOMB_SSL_PASSWORD"
                raise SyscombError(f"{self.ssl_certfile}: cannot be used with its key; {remedy}") from None

    @property
    def max_request_bytes(self) -> int:
        """Azure Event Hubs hangs up on a request of over 1,046,528 bytes."""
        return 1_000_000 if ".servicebus." in self.bootstrap else MAX_RECORD_BYTES

    @property
    def _uses_tokens(self) -> bool:
        return self.security_protocol.startswith("SASL") and self.sasl_mechanism == "OAUTHBEARER"

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """For clients and tools, which have no loop that would try again."""
        try:
            yield
        except KafkaError as error:
            raise SyscombError(f"Kafka at {self.bootstrap} failed: {error}; check the broker and your ACLs") from None

    def admin(self) -> KafkaAdminClient:
        return self._connect(KafkaAdminClient)

    def consumer(self, **settings: Any) -> KafkaConsumer:
        tolerate_odd_header_names()
        defaults = {
            "enable_auto_commit": False,
            "allow_auto_create_topics": False,
            "auto_offset_reset": "earliest",
            "isolation_level": "read_committed",
            "fetch_max_bytes": FETCH_BYTES,
            "fetch_max_wait_ms": 250,
        }
        return self._connect(KafkaConsumer, **(defaults | settings))

    def producer(self, **settings: Any) -> KafkaProducer:
        return self._connect(
            KafkaProducer,
            allow_auto_create_topics=False,
            max_request_size=self.max_request_bytes,
            max_block_ms=CONNECT_SECONDS * 1000,
            **settings,
        )

    def _connect(self, client_type: type, **settings: Any) -> Any:
        if self._uses_tokens:
            settings["sasl_oauth_token_provider"] = tokens = _tokens(self)
            try:
                tokens.token()  # here a failure has its cause, and on the client's thread it would be a timeout
            except SyscombError as error:
                raise BrokerUnreachableError(str(error)) from None
        failure, log = _LastFailure(), logging.getLogger("kafka.net.manager")
        log.addHandler(failure)
        try:
            return client_type(
                bootstrap_servers=self.bootstrap.split(","),
                bootstrap_timeout_ms=CONNECT_SECONDS * 1000,
                reconnect_backoff_max_ms=1000,
                connections_max_idle_ms=_IDLE_MS,
                metadata_max_age_ms=_IDLE_MS,
                socket_options=[
                    (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1),
                    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
                ],
                security_protocol=self.security_protocol,
                ssl_cafile=self.ssl_cafile,
                ssl_certfile=self.ssl_certfile,
                ssl_keyfile=self.ssl_keyfile,
                ssl_password=self.ssl_password,
                sasl_mechanism=self.sasl_mechanism,
                sasl_plain_username=self.sasl_username,
                sasl_plain_password=self.sasl_password,
                **({} if client_type is KafkaAdminClient else {"metrics_enabled": False}),
                **settings,
            )
        except (KafkaError, ValueError) as error:
            cause = failure.cause or error
            raise BrokerUnreachableError(
                f"cannot connect to Kafka at {self.bootstrap} ({cause}); check the address, TLS and SASL"
            ) from None
        finally:
            log.removeHandler(failure)


@lru_cache(maxsize=16)
def _tokens(broker: Broker) -> Tokens:
    """One for all of a process's connections, which then share a token."""
    if broker.sasl_aws_region:
        return MskTokens(broker.sasl_aws_region)
    if broker.sasl_oauth_token_file:
        return FileTokens(broker.sasl_oauth_token_file, broker.sasl_oauth_extensions)
    login = broker.sasl_username or "", broker.sasl_password or ""
    return ServerTokens(
        broker.sasl_oauth_token_url or "", *login, broker.sasl_oauth_scope, broker.sasl_oauth_extensions
    )
