"""Which requests the service takes: none from a web page, and none that is too large."""

import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dqi_core.base.front_end import option

MAX_BODY_BYTES = 1_000_000
_TOO_LARGE = f"The body is larger than the limit of {MAX_BODY_BYTES:,} bytes."


@dataclass(frozen=True)
class Access:
    """Who may reach the service, and who may change its list."""

    names: frozenset[str] = frozenset({"localhost"})  # beside its numeric addresses
    token: str | None = None  # that a change needs
    read_only: bool = False

    @classmethod
    def on(
        cls, host: str, *, other_names: Collection[str], read_only: bool, token: str | None = None
    ) -> Self:
        """For a service that listens on `host`. Unless that is loopback, changes need a token."""
        names = {"localhost", host, *other_names}
        if not _is_loopback(host):
            own = socket.gethostname()
            names |= {own, f"{own}.local", socket.getfqdn()}
        if not _is_loopback(host) or other_names:  # another name means a proxy for other machines
            token = token or secrets.token_urlsafe(24)
        return cls(frozenset(map(str.lower, names)), None if read_only else token, read_only)

    def accepts(self, token: str) -> bool:
        """Whether a request with that token, or with "" for none, may change the list."""
        return not self.token or secrets.compare_digest(token.encode(), self.token.encode())


class Guard:
    """ASGI middleware that refuses a request by its headers, or once its body is too long."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            status, detail = refusal
            await JSONResponse({"detail": detail}, status)(scope, receive, send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        await self._app(scope, receive_within_limit, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        # A browser adds these whenever a page sends the request, and a page cannot remove them.
        if "origin" in headers or headers.get("sec-fetch-site", "none") != "none":
            return 403, "This service takes no requests from web pages. Call it from your server."
        # A page's own domain can be pointed at this machine, but then Host gives it away.
        name = _host_name(headers.get("host", ""))
        if name not in self._access.names and not _is_address(name):
            cure = f"To allow that name, start it with {option('allow_host')}."
            return 403, f"This service is not known as {name!r}. {cure}"
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY_BYTES:
            return 413, _TOO_LARGE
        is_json = headers.get("content-type", "").lower().startswith("application/json")
        if scope["method"] in ("POST", "DELETE") and not is_json:
            return 415, "Send the body as JSON, with “Content-Type: application/json”."
        return None


def _host_name(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)
