"""A server's settings, each of which can be given as an environment variable `HYBRIDMARKET_<NAME>`."""

import re
import socket
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

import psutil
from platformdirs import user_data_path
from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from hybridmarket.store import sqlite_url

MEBIBYTE = 2**20
SHORTEST_ADMIN_TOKEN = 12
LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")

_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[a-z0-9-]+(\.[a-z0-9-]+)*", re.ASCII | re.IGNORECASE)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HYBRIDMARKET_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("hybridmarket", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    admin_token: str | None = Field(default=None, repr=False)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65535)
    public_url: str | None = None
    trusted_proxies: str = "127.0.0.1,::1"

    job_workers: int = Field(default=2, ge=0, le=64)
    job_niceness: int = Field(default=10, ge=0, le=19)
    job_timeout_seconds: float = Field(default=30, gt=0)
    scheduler: str | None = None
    outbound_hosts: str = ""
    smtp_url: str | None = Field(default=None, repr=False)
    mail_from: str | None = None

    max_upload_bytes: int = Field(default=100 * MEBIBYTE, gt=0)
    max_body_bytes: int = Field(default=64 * MEBIBYTE, gt=0)
    max_frame_bytes: int = Field(default=16 * 1024, gt=0)
    orders_per_second: int = Field(default=20, gt=0)
    heartbeat_seconds: float = Field(default=5, gt=0)

    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("admin_token")
    @classmethod
    def _hard_to_guess(cls, token: str | None) -> str | None:
        if token is not None and (len(token) < SHORTEST_ADMIN_TOKEN or len(set(token)) < SHORTEST_ADMIN_TOKEN // 2):
            raise ValueError(
                f"should have at least {SHORTEST_ADMIN_TOKEN} varied characters; make one with `openssl rand -hex 24`"
            )
        return token

    @field_validator("public_url")
    @classmethod
    def _origin_only(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise ValueError("should be an address with no path, such as https://markets.example.org")
        default_port = ":443" if parts.scheme == "https" else ":80"
        return f"{parts.scheme}://{parts.netloc.lower().removesuffix(default_port)}"

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, url: str | None, info: ValidationInfo) -> str | None:
        if url is None:
            return None
        try:
            parts = urlsplit(url)
            sound = parts.scheme in ("smtp", "smtps") and parts.hostname and parts.port != 0
        except ValueError:  # Its words may quote the password.
            sound = False
        if not sound or parts.path.strip("/") or parts.fragment or parts.query not in ("", "tls=off"):
            raise ValueError(
                "should be smtp://NAME:PASSWORD@HOST:PORT or smtps://NAME:PASSWORD@HOST:PORT, "
                "with any of / ? # in the password percent-encoded"
            )
        if not unquote(parts.netloc).rpartition("@")[0].isascii():
            raise ValueError("should have a name and a password in ASCII")
        if not info.data.get("public_url") and parts.hostname not in LOOPBACK_HOSTS:
            raise ValueError("needs the public URL too, since the links in mail are built on it")
        return url

    @field_validator("mail_from")
    @classmethod
    def _address_only(cls, address: str | None) -> str | None:
        if address is not None and not _MAIL_ADDRESS.fullmatch(address):
            raise ValueError("should be an address with no name, such as studies@example.org")
        return address

    @property
    def database(self) -> str:
        """The database's SQLAlchemy URL."""
        if self.database_url is None:
            return sqlite_url(self.data_dir)
        return self.database_url

    @property
    def address(self) -> str:
        """Where people reach this server, for links and QR codes. It has no trailing slash."""
        if self.public_url:
            return self.public_url
        host = _network_address() if self.host in ("0.0.0.0", "::") else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def outbound_host_list(self) -> list[str]:
        """The private hosts that the server may call."""
        return self.outbound_hosts.replace(",", " ").split()

    @property
    def mail_sender(self) -> str:
        """Mail servers mostly send only as the account that signed in."""
        account = unquote(urlsplit(self.smtp_url or "").username or "")
        host = urlsplit(self.address).hostname or ""
        choices = (self.mail_from or "", account, f"hybridmarket@{host}" if host[-1:].isalpha() else "")
        return next(filter(_MAIL_ADDRESS.fullmatch, choices), "hybridmarket@localhost")

    @property
    def secure(self) -> bool:
        """Whether people arrive over TLS."""
        return (self.public_url or "").startswith("https://")


@cache
def _network_address() -> str:
    """This machine's address on its local network, which phones in the same room can reach."""
    addresses = [
        address.address
        for name, interface in psutil.net_if_addrs().items()
        for address in interface
        if address.family == socket.AF_INET
        and psutil.net_if_stats()[name].isup
        and not address.address.startswith(("127.", "169.254."))
    ]
    # Containers' bridges usually take 172.x, and Wi-Fi 192.168.x.
    return min(addresses, key=lambda a: (not a.startswith("192.168."), a.startswith("172.")), default="127.0.0.1")
