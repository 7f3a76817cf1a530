"""Bearer tokens for SASL/OAUTHBEARER: from an OAuth server, from a file, or signed for Amazon MSK."""

import json
import threading
import time
from abc import abstractmethod
from base64 import b64encode
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from urllib.parse import quote_plus, urlencode, urlsplit

from kafka.net.sasl.oauth import AbstractTokenProvider

from syscomb.core.errors import SyscombError, missing_extra
from syscomb.core.hosts import is_loopback

_TIMEOUT_SECONDS = 5
_DEFAULT_LIFE_SECONDS = 60  # for a server that does not say
_MAX_ANSWER_BYTES = 2**20


class Tokens(AbstractTokenProvider):
    """kafka-python asks for a token on each connection, and again before the broker's session with it ends."""

    def __init__(self, extensions: str | None) -> None:
        pairs = [pair.strip().partition("=") for pair in extensions.split(",")] if extensions else []
        if not all(name.isalpha() and value for name, _, value in pairs):
            raise SyscombError("SYSCOMB_SASL_OAUTH_EXTENSIONS must be NAME=VALUE, with commas between")
        self._extensions = {name: value for name, _, value in pairs}
        self._lock = threading.Lock()
        self._token, self._renew_at = "", 0.0

    @abstractmethod
    def _obtain(self) -> tuple[str, float]:
        """A token, and the seconds that it lasts."""

    def token(self) -> str:
        with self._lock:
            if time.monotonic() >= self._renew_at:
                self._token, seconds = self._obtain()
                self._renew_at = time.monotonic() + seconds / 2
            return self._token

    def extensions(self) -> dict[str, str]:
        return self._extensions


class FileTokens(Tokens):
    """Read each time, since whoever provides the file replaces it."""

    def __init__(self, path: str, extensions: str | None) -> None:
        super().__init__(extensions)
        self._path = path

    def _obtain(self) -> tuple[str, float]:
        try:
            return Path(self._path).read_text("utf-8-sig", "replace").strip(), 0
        except OSError as error:
            raise SyscombError(f"{self._path}: cannot be read ({error.strerror}); check the path") from None


class ServerTokens(Tokens):
    """The client credentials grant of RFC 6749, section 4.4."""

    def __init__(self, url: str, client_id: str, secret: str, scope: str | None, extensions: str | None) -> None:
        super().__init__(extensions)
        self._url = urlsplit(url)
        host = self._url.hostname
        if not host or not (self._url.scheme == "https" or (self._url.scheme == "http" and is_loopback(host))):
            raise SyscombError("SYSCOMB_SASL_OAUTH_TOKEN_URL must start with https://, since the secret is sent to it")
        login = b64encode(f"{quote_plus(client_id)}:{quote_plus(secret)}".encode()).decode()
        self._headers = {"Authorization": f"Basic {login}", "Content-Type": "application/x-www-form-urlencoded"}
        self._form = urlencode({"grant_type": "client_credentials"} | ({"scope": scope} if scope else {}))

    def _obtain(self) -> tuple[str, float]:
        try:
            status, body = self._post()
            if status == 200:
                answer = json.loads(body)
                return str(answer["access_token"]), float(answer.get("expires_in") or _DEFAULT_LIFE_SECONDS)
            cause = f"HTTP {status}"
        except (OSError, HTTPException) as error:
            cause = str(error)
        except (ValueError, KeyError, TypeError):
            cause = "its answer holds none"
        raise SyscombError(f"no token from {self._url.hostname} ({cause}); check the URL, the client's id and secret")

    def _post(self) -> tuple[int, bytes]:
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        connection = kind(self._url.netloc, timeout=_TIMEOUT_SECONDS)
        try:
            connection.request(
                "POST", self._url._replace(scheme="", netloc="").geturl() or "/", self._form, self._headers
            )
            response = connection.getresponse()
            return response.status, response.read(_MAX_ANSWER_BYTES)
        finally:
            connection.close()


class MskTokens(Tokens):
    """Signed with the AWS credentials that the SDK finds."""

    def __init__(self, region: str) -> None:
        super().__init__(None)
        self._region = region

    def _obtain(self) -> tuple[str, float]:
        try:
            from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
            from botocore.exceptions import BotoCoreError, ClientError
        except ImportError:
            raise missing_extra("Amazon MSK's IAM", "aws") from None
        try:
            token, expiry_ms = MSKAuthTokenProvider.generate_auth_token(self._region)
        except (AttributeError, ValueError):  # how the signer meets a lack of credentials
            raise SyscombError("no AWS credentials were found; set AWS_PROFILE, or give this machine a role") from None
        except (BotoCoreError, ClientError) as error:
            raise SyscombError(f"the AWS credentials cannot be used ({error}); check them") from None
        # The credentials behind it may end sooner than the signature does.
        return token, min(expiry_ms / 1000 - time.time(), _DEFAULT_LIFE_SECONDS)
