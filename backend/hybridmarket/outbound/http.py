"""The one way in which the server calls an address that an admin gave it."""

import asyncio
import socket
import ssl
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from ipaddress import ip_address

import httpx2

from hybridmarket import __version__
from hybridmarket.errors import Refusal
from hybridmarket.outbound.addresses import check_url, is_listed, may_call, not_allowed, port_of

MAX_REPLY_BYTES = 2**20


class CallFailed(Refusal):
    """`passing` says whether the same call might work later, and `wait_seconds` how much later, if that was said."""

    def __init__(self, code: str, message: str, *, passing: bool, wait_seconds: float = 0) -> None:
        super().__init__(code, message)
        self.passing, self.wait_seconds = passing, wait_seconds


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: bytes


async def post(
    url: str, body: bytes, headers: Mapping[str, str], *, listed: Collection[str], timeout_seconds: float
) -> Response:
    """One POST, with one time limit for all of it. It follows no redirect and uses no proxy.

    The name is looked up once and the connection goes to an address that passed, so a name cannot change in between.
    """
    parts = check_url(url, listed)
    host = parts.hostname or ""
    try:
        async with asyncio.timeout(timeout_seconds):
            target = httpx2.URL(url)
            key_in_clear = parts.scheme == "http" and "Authorization" in headers
            *others, last = await _allowed_addresses(target.raw_host.decode(), port_of(parts), listed, key_in_clear)
            for address in others:
                try:
                    return await _post_to(address, target, body, headers, timeout_seconds / 4)
                except (httpx2.ConnectError, httpx2.ConnectTimeout):
                    continue
            return await _post_to(last, target, body, headers, None)
    except TimeoutError:
        raise CallFailed("timed_out", f"{host} did not answer within {timeout_seconds:g} s.", passing=True) from None
    except (socket.gaierror, UnicodeError, httpx2.InvalidURL):
        raise CallFailed("unreachable", f"The name {host} could not be looked up.", passing=True) from None
    except httpx2.TransportError as error:
        # The library's own words may quote a header, and so a key.
        cause = "could not be reached" if isinstance(error, httpx2.ConnectError) else "broke off its reply"
        cause = "has a certificate that is not trusted" if "CERTIFICATE_VERIFY" in str(error) else cause
        raise CallFailed("unreachable", f"{host} {cause}.", passing=True) from None


async def _allowed_addresses(host: str, port: int, listed: Collection[str], key_in_clear: bool) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = dict.fromkeys(str(each[4][0]) for each in found)
    allowed = [address for address in addresses if may_call(host, ip_address(address), port, listed)]
    if not allowed:
        raise not_allowed(host)
    if key_in_clear and not (allowed := [each for each in allowed if is_listed(host, ip_address(each), port, listed)]):
        raise Refusal(
            "key_in_clear", f"Anyone on the way to {host} could read the key, so it was not sent; use https://."
        )
    return allowed


async def _post_to(
    address: str, url: httpx2.URL, body: bytes, headers: Mapping[str, str], connect_seconds: float | None
) -> Response:
    # A compressed reply could unpack to any size.
    ours = {"Host": url.netloc.decode(), "User-Agent": f"hybridmarket/{__version__}", "Accept-Encoding": "identity"}
    timeout, trust = httpx2.Timeout(None, connect=connect_seconds), await asyncio.to_thread(_trusted_roots)
    async with (
        httpx2.AsyncClient(verify=trust, trust_env=False, follow_redirects=False, timeout=timeout) as client,
        client.stream(
            "POST",
            url.copy_with(host=address),
            content=body,
            headers={**headers, **ours},
            extensions={"sni_hostname": url.raw_host.decode()},
        ) as reply,
    ):
        read = bytearray()
        async for chunk in reply.aiter_raw():
            read += chunk
            if len(read) > MAX_REPLY_BYTES:
                raise CallFailed("reply_too_large", f"The reply of {url.host} is over 1 MiB.", passing=False)
        return Response(reply.status_code, reply.headers, bytes(read))


@cache
def _trusted_roots() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
