"""Where bearer tokens come from. test_security.py signs in with them."""

import hashlib
import hmac
import os
import socket
from base64 import urlsafe_b64decode
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import pytest

from syscomb import SyscombError
from syscomb.kafka.transport.broker import Broker
from syscomb.kafka.transport.tokens import MskTokens, ServerTokens


@pytest.fixture
def no_aws(monkeypatch, tmp_path):
    """Nothing of this machine's own, and no lookup of instance metadata."""
    for name in [name for name in os.environ if name.startswith(("AWS_", "BOTO_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG":
        monkeypatch.setenv(name, str(tmp_path / "absent"))


def test_a_token_for_msk_is_a_url_signed_for_kafka_cluster_connect(no_aws, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUPKEY")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-secret")
    url = urlsplit(urlsafe_b64decode(MskTokens("eu-west-1").token() + "==").decode())
    query = dict(parse_qsl(url.query))
    signature, _ = query.pop("X-Amz-Signature"), query.pop("User-Agent")
    scope = query["X-Amz-Credential"].removeprefix("MADEUPKEY/")
    assert query["Action"] == "kafka-cluster:Connect" and scope.endswith("/eu-west-1/kafka-cluster/aws4_request")

    def sha(text):
        return hashlib.sha256(text.encode()).hexdigest()

    request = ["GET", "/", urlencode(sorted(query.items()), quote_via=quote), f"host:{url.netloc}\n", "host", sha("")]
    key = b"AWS4made-up-secret"
    for part in *scope.split("/"), "\n".join(["AWS4-HMAC-SHA256", query["X-Amz-Date"], scope, sha("\n".join(request))]):
        key = hmac.digest(key, part.encode(), "sha256")
    assert signature == key.hex()


def test_missing_aws_credentials_are_named_before_any_connection(no_aws, stack):
    address = f"127.0.0.1:{stack.enter_context(socket.create_server(('127.0.0.1', 0))).getsockname()[1]}"
    broker = Broker(address, security_protocol="SASL_SSL", sasl_mechanism="OAUTHBEARER", sasl_aws_region="us-east-2")
    with pytest.raises(SyscombError, match="no AWS credentials"):
        broker.admin()


@pytest.mark.parametrize(
    "settings",
    [
        {"sasl_mechanism": "OAUTHBEARER"},
        {"sasl_aws_region": "eu-west-1"},
        {"sasl_mechanism": "OAUTHBEARER", "sasl_aws_region": "eu-west-1", "sasl_oauth_token_file": "token"},
    ],
)
def test_oauthbearer_needs_exactly_one_source_of_tokens(settings):
    with pytest.raises(SyscombError, match="go together"):
        Broker("127.0.0.1:1", security_protocol="SASL_SSL", **settings)


def test_a_clients_secret_is_not_sent_in_the_clear():
    with pytest.raises(SyscombError, match="https://"):
        ServerTokens("http://login.invalid/token", "id", "secret", None, None)
