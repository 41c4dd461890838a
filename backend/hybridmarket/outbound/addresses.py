"""Which addresses the server may call. An admin's address must not reach into the network that the server is in."""

from collections.abc import Collection
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import SplitResult, urlsplit

from hybridmarket.errors import Refusal

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_CARRIES_IPV4 = (ip_network("2002::/16"), ip_network("2001::/32"))  # 6to4 and Teredo


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if address.ipv4_mapped or address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    return address.is_global and address in _GLOBAL_UNICAST and not any(address in net for net in _CARRIES_IPV4)


def may_call(host: str, address: Address, port: int, listed: Collection[str]) -> bool:
    """Whether `host` may be called at the `address` that it resolved to."""
    return is_public(address) or is_listed(host, address, port, listed)


def is_listed(host: str, address: Address, port: int, listed: Collection[str]) -> bool:
    """An entry of `listed` is a name, an address or a network, and may end in a port."""
    return any(_covers(entry.strip(), host, address, port) for entry in listed)


def _covers(entry: str, host: str, address: Address, port: int) -> bool:
    with suppress(ValueError):
        return address in ip_network(entry, strict=False)
    with suppress(ValueError):
        parts = urlsplit(f"//{entry}")
        return (parts.hostname or "").rstrip(".") in (host.lower().rstrip("."), str(address)) and (
            parts.port in (None, port)
        )
    return False


def not_allowed(host: str) -> Refusal:
    return Refusal(
        "private_address",
        f"{host} is a private, loopback or link-local address; to allow it, list it in HYBRIDMARKET_OUTBOUND_HOSTS.",
    )


def check_url(url: str, listed: Collection[str]) -> SplitResult:
    """All that can be refused without a look-up. A name is judged at each call, by where it then leads."""
    try:
        parts = urlsplit(url)
        port = port_of(parts)
    except ValueError:
        raise _bad_url() from None
    if parts.scheme not in ("http", "https") or not parts.hostname or not url.isprintable() or " " in url:
        raise _bad_url()
    if "@" in parts.netloc:
        raise Refusal("bad_url", "The address must not hold a name or a password.")
    host = parts.hostname
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        return parts
    if not may_call(host, address, port, listed):
        raise not_allowed(host)
    return parts


def port_of(parts: SplitResult) -> int:
    return parts.port or (443 if parts.scheme == "https" else 80)


def _bad_url() -> Refusal:
    return Refusal("bad_url", "The address must start with https:// or http://, name a host, and have no spaces.")
