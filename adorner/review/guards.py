"""Keeping other sites, and other names for this one, from using the review."""

import ipaddress
import time
from collections import deque
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Request, Response, abort

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_TRIES, _WITHIN_SECONDS = 10, 60


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def check_request(request: Request, names: Collection[str] | None) -> None:
    """`names` are the site's own on a network, or None where it is only on loopback."""
    host = request.headers.get("Host", "").lower()
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    # Another site can point its own name at this machine, but it cannot take an address for its name.
    if not (is_loopback(name) or (names is not None and (name in names or _address(name)))):
        abort(421, f"This site does not answer to {name!r}. If it should, start it with --allow-host {name}.")
    if not request.path.startswith("/api/"):
        return
    origin = request.headers.get("Origin")
    is_foreign = origin is not None and urlsplit(origin).netloc.lower() != host
    if is_foreign or request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        abort(403, "Requests from other sites are refused.")
    # A page elsewhere can send JSON only after asking leave, which is never given.
    if request.method == "POST" and not request.is_json:
        abort(415, "Send JSON.")


def hardened(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


class Throttle:
    """Slows the guessing of passwords."""

    def __init__(self) -> None:
        self._failures: deque[tuple[float, str]] = deque()

    def check(self, guesser: str) -> None:
        while self._failures and self._failures[0][0] < time.monotonic() - _WITHIN_SECONDS:
            self._failures.popleft()
        if sum(each == guesser for _, each in self._failures) >= _TRIES:
            abort(429, "Too many wrong passwords. Wait a minute.")

    def note_failure(self, guesser: str) -> None:
        self._failures.append((time.monotonic(), guesser))
