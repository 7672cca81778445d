"""What every HTTP request shares: who we say we are, how long we wait, and which failures are worth a retry."""

import ipaddress
from collections.abc import Iterable
from typing import Any

import requests
import urllib3

from sensicorpus.support.version import VERSION

TIMEOUT = (15.0, 30.0)  # seconds to connect, and between bytes
TOKEN_HEADER = "X-Dataverse-key"
ATTEMPTS = 5
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 120.0
PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


class _Session(requests.Session):
    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        """Requests itself drops only the Authorization header when a redirect leads to another host."""
        super().rebuild_auth(prepared_request, response)
        if self.should_strip_auth(response.request.url, prepared_request.url):
            prepared_request.headers.pop(TOKEN_HEADER, None)


def session() -> requests.Session:
    client = _Session()
    client.headers["User-Agent"] = f"sensicorpus/{VERSION} (research corpus builder)"
    return client


def may_pass(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError):
        return error.response is not None and error.response.status_code in PASSING_STATUSES
    return not isinstance(error, requests.TooManyRedirects | requests.exceptions.SSLError | ValueError)


def never_connected(error: Exception) -> bool:
    cause = getattr(error.args[0], "reason", None) if error.args else None
    return isinstance(cause, urllib3.exceptions.ConnectTimeoutError)  # refusals and unknown hosts derive from it


def pause(failures: int, response: requests.Response | None = None) -> float:
    """Seconds to wait: what the server asks for, or a pause that doubles."""
    asked = response.headers.get("Retry-After") if response is not None else None
    try:
        seconds = urllib3.Retry().parse_retry_after(asked or "")
    except urllib3.exceptions.InvalidHeader:
        seconds = FIRST_PAUSE * 2 ** (failures - 1)
    return min(seconds, LONGEST_PAUSE)


def describe(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"HTTP {error.response.status_code}"
    if never_connected(error):
        return "the host could not be reached"
    if "timed out" in str(error):
        return "the server stopped answering"
    return f"the connection failed ({type(error).__name__})"


def message_in(response: requests.Response, secrets: Iterable[str]) -> str:
    """What a JSON refusal says, or "". A server may quote a token that it does not know."""
    try:
        message = str(response.json()["message"])
    except (ValueError, KeyError, TypeError):
        return ""
    for secret in secrets:
        message = message.replace(secret, "[token]")
    return message[:500]


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
