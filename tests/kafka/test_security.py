"""TLS, SASL and the documented ACLs, on a broker that demands them and whose topics someone else made."""

import json
import re
import subprocess
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ResourcePattern,
    ResourceType,
    ScramMechanism,
    UserScramCredentialUpsertion,
)
from kafka.admin import ACLResourcePatternType as Pattern

import syscomb
from support.cluster import ROOT, Cluster, LocalKafka, await_ready, free_port
from support.programs import require
from support.queue_records import TOPICS
from syscomb.kafka.transport import broker as broker_module

USERS = "join", "combine", "finish", "engine", "client", "tenant", "nobody"
PASSWORD = "made-up-for-this-test"
SMALL_TOPIC_BYTES = 100_000


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    require("java", "mvn", "openssl")
    folder, port, tls_port = tmp_path_factory.mktemp("secured"), free_port(), free_port()
    key, certificate, store = folder / "key.pem", folder / "certificate.pem", folder / "store.pem"
    subject = ["-subj", "/CN=broker", "-addext", "subjectAltName=IP:127.0.0.1"]
    new = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate]
    subprocess.run([*new, *subject], check=True, capture_output=True)
    store.write_text(key.read_text() + certificate.read_text())
    logins = " ".join(f'user_{user}="{PASSWORD}"' for user in USERS)
    own_token = 'unsecuredLoginStringClaim_sub="broker"'
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": store,
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": certificate,
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER",
        "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config": f"{SCRAM_LOGIN} required;",
        "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": f"{SCRAM_LOGIN} required;",
        # Kafka's own validator, which takes unsigned tokens, and ends a session when its token does.
        "listener.name.sasl_ssl.oauthbearer.sasl.jaas.config": f"{OAUTH_LOGIN} required {own_token};",
        "listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms": 3_600_000,
        "listener.name.sasl_ssl.plain.sasl.jaas.config": f"{PLAIN_LOGIN} required {logins};",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:CN=broker",  # on the plain listener, and by certificate
    }
    arguments = [
        f"--listener=SSL://127.0.0.1:{tls_port}",
        *(f"--set={name}={value}" for name, value in settings.items()),
    ]
    with (
        LocalKafka(folder, f"--listener=SASL_SSL://127.0.0.1:{port}", *arguments) as kafka,
        Cluster(kafka.bootstrap, folder, partitions=0) as cluster,
    ):
        administer(cluster.broker)
        cluster.tls_port = tls_port
        login = {"bootstrap": f"127.0.0.1:{port}", "security_protocol": "SASL_SSL", "ssl_cafile": str(certificate)}
        cluster.login = login | {"sasl_username": "client", "sasl_password": PASSWORD, "prefix": cluster.broker.prefix}
        cluster.environment |= {f"SYSCOMB_{name.upper()}": value for name, value in cluster.login.items()}
        yield cluster


PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule"
SCRAM_LOGIN = "org.apache.kafka.common.security.scram.ScramLoginModule"
OAUTH_LOGIN = "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule"


def administer(broker):
    """Make topics unlike ours, and grant what the table in deploy/README.md lists and no more."""
    rights = []
    for line in (ROOT / "deploy/README.md").read_text().splitlines():
        if (cells := line.split("|")[1:-1]) and (user := cells[0].strip()) in USERS:
            read, written, groups = (re.findall("`(.+?)`", cell.replace("NAME", "shout")) for cell in cells[1:])
            rights += [(user, "READ", "TOPIC", name) for name in read]
            rights += [(user, "WRITE", "TOPIC", name) for name in written]
            rights += [(user, "DESCRIBE_CONFIGS", "TOPIC", name) for name in written if user != "client"]
            rights += [(user, "READ", "GROUP", name) for name in groups]
            rights += [(user, "WRITE", "TRANSACTIONAL_ID", f"{name}.") for name in groups]
    acls = [
        ACL(
            f"User:{user}",
            "*",
            ACLOperation[operation],
            ACLPermissionType.ALLOW,
            ResourcePattern(
                ResourceType[kind], broker.prefix + name, Pattern.PREFIXED if name[-1] == "." else Pattern.LITERAL
            ),
        )
        for user, operation, kind, name in rights
    ]
    with broker.admin() as admin:
        small = {"replication_factor": 1, "configs": {"max.message.bytes": str(SMALL_TOPIC_BYTES)}}
        names = [*TOPICS, "replies.shout", "replies.other"]
        layout = {broker.prefix + name: {"num_partitions": 1 + place % 3, **small} for place, name in enumerate(names)}
        admin.create_topics(layout, wait_for_metadata=True)
        assert not admin.create_acls(acls)["failed"]
        logins = [UserScramCredentialUpsertion("client", each, PASSWORD) for each in ScramMechanism if each]
        for login in logins:
            assert not any(admin.alter_user_scram_credentials([login]).values())


def test_the_documented_rights_suffice_and_no_secret_or_text_reaches_a_log(secured, tmp_path):
    servers = [secured.start("worker", stage, "--sasl-username", stage, "--exactly-once") for stage in USERS[:3]]
    servers += [secured.start("engine", "run", "--name=shout", "--command=tr a-z A-Z", "--sasl-username=engine")]
    await_ready(*servers)
    with syscomb.Client(**secured.login) as client:
        assert client.result(client.request("confidential words", engines=["shout"])).text == "CONFIDENTIAL WORDS"
        # Its candidates would not fit this topic, and the broker's refusal would have stopped the worker.
        too_large = client.result(client.send_segment(syscomb.Segment({"a": "confidential a " * 3000})))
        assert too_large.status == "failed" and "max.message.bytes" in too_large.error
    (tmp_path / "a.txt").write_text("Confidential words.\n")
    assert secured.run("submit", tmp_path / "a.txt").stdout == b"Confidential words.\n"
    for server in servers:
        assert server.stop() == 0
        assert PASSWORD not in server.log and "confidential" not in server.log.lower()


def test_a_tenant_reads_its_own_results_and_nobody_elses(secured):
    worker = [secured.start("worker", stage, "--sasl-username", stage) for stage in USERS[:3]]
    await_ready(*worker)
    login = secured.login | {"sasl_username": "tenant"}
    with syscomb.Client(reply_to="shout", **login) as client:
        assert client.result(client.send_segment(syscomb.Segment({"a": "mine"}))).text == "mine"
        refused = client.result(client.send_segment(syscomb.Segment({"a": "mine"}), profile="unknown"))
        assert refused.status == "failed"
    for reply_to in ("other", None):
        with pytest.raises(syscomb.SyscombError, match=r"not allowed|Authorization failed"):
            syscomb.Client(reply_to=reply_to, **login)
    for each in worker:
        each.stop()


def test_a_missing_right_is_named(secured):
    done = secured.run("worker", "join", "--sasl-username", "nobody", check=False)
    assert done.returncode == 1 and "not allowed to use the topic" in done.stderr


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [({"sasl_password": "mistyped"}, "password"), ({"ssl_cafile": None}, "CERTIFICATE_VERIFY_FAILED")],
)
def test_a_failed_connection_names_its_cause(secured, monkeypatch, mistake, cause):
    monkeypatch.setattr(broker_module, "CONNECT_SECONDS", 3)
    broker = replace(secured.broker, **secured.login | mistake)
    with pytest.raises(syscomb.SyscombError, match=cause) as caught:
        broker.admin()
    assert broker.sasl_password not in f"{caught.value} {broker}"


def signs_in(secured, **settings):
    """Whether a segment gets to its topic, for which the client's rights are needed."""
    with syscomb.Client(**secured.login | settings) as client:
        return client.send_segment(syscomb.Segment({"a": "Ebb"}))


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_scram(secured, mechanism):
    assert signs_in(secured, sasl_mechanism=mechanism)


def test_a_client_certificate_with_a_locked_key(secured, monkeypatch):
    locked = secured.folder / "locked.pem"
    lock = ["openssl", "pkey", "-in", secured.folder / "key.pem", "-aes256", "-passout", f"pass:{PASSWORD}"]
    subprocess.run([*lock, "-out", locked], check=True)
    tls = {"bootstrap": f"127.0.0.1:{secured.tls_port}", "security_protocol": "SSL"}
    own = {"ssl_certfile": secured.login["ssl_cafile"], "ssl_keyfile": str(locked), "ssl_password": PASSWORD}
    assert signs_in(secured, **tls, **own)
    monkeypatch.setattr(broker_module, "CONNECT_SECONDS", 1)
    with pytest.raises(syscomb.SyscombError, match="cannot connect"):
        signs_in(secured, **tls)
    with pytest.raises(syscomb.SyscombError, match="SYSCOMB_SSL_PASSWORD"):
        signs_in(secured, **tls, **own | {"ssl_password": "mistyped"})


def unsigned_token(seconds):
    parts = {"alg": "none"}, {"sub": "client", "iat": time.time() - 1, "exp": time.time() + seconds}
    return "".join(urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") + "." for part in parts)


class TokenServer(BaseHTTPRequestHandler):
    def do_POST(self):
        form = self.rfile.read(int(self.headers["Content-Length"]))
        is_known = self.headers["Authorization"] == f"Basic {b64encode(f'client:{PASSWORD}'.encode()).decode()}"
        self.send_response(200 if is_known and form == b"grant_type=client_credentials&scope=kafka" else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"access_token": unsigned_token(5), "expires_in": 5}).encode())

    def log_message(self, *_):
        pass


def test_tokens_from_an_oauth_server_are_renewed_on_an_open_connection(secured, stack):
    server = stack.enter_context(HTTPServer(("127.0.0.1", 0), TokenServer))
    threading.Thread(target=server.serve_forever).start()
    stack.callback(server.shutdown)
    url = f"http://127.0.0.1:{server.server_port}/token"
    oauth = {"sasl_mechanism": "OAUTHBEARER", "sasl_oauth_token_url": url, "sasl_oauth_scope": "kafka"}
    with syscomb.Client(**secured.login | oauth) as client:
        client.send_segment(syscomb.Segment({"a": "Ebb"}))
        time.sleep(5.5)  # past the first token's end; closing raises unless the broker takes this one too
        client.send_segment(syscomb.Segment({"a": "Flood"}))
    with pytest.raises(syscomb.SyscombError, match=r"no token from 127\.0\.0\.1 \(HTTP 401\)"):
        signs_in(secured, **oauth, sasl_password="mistyped")


def test_a_token_from_a_file(secured, tmp_path, monkeypatch):
    oauth = {"sasl_mechanism": "OAUTHBEARER", "sasl_oauth_token_file": str(tmp_path / "token")}
    (tmp_path / "token").write_text(unsigned_token(600) + "\n")
    assert signs_in(secured, **oauth, sasl_oauth_extensions="logicalCluster=lkc-1")
    (tmp_path / "token").write_text(unsigned_token(-600))
    monkeypatch.setattr(broker_module, "CONNECT_SECONDS", 1)
    with pytest.raises(syscomb.SyscombError, match="cannot connect"):
        signs_in(secured, **oauth)


def test_msks_signer_provides_the_token(secured, monkeypatch):
    """This broker cannot check Amazon's signatures, so the signer gives one of its own. test_tokens.py checks those."""
    regions = []

    def sign(region):
        regions.append(region)
        return unsigned_token(600), 1000 * (time.time() + 600)

    monkeypatch.setattr("aws_msk_iam_sasl_signer.MSKAuthTokenProvider.generate_auth_token", sign)
    assert signs_in(secured, sasl_mechanism="OAUTHBEARER", sasl_aws_region="eu-north-1")
    assert set(regions) == {"eu-north-1"}
