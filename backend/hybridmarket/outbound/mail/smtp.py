"""Talking to the mail server. Every failure becomes a sentence for the admin, and none quotes the password."""

import smtplib
import socket
import ssl
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from ipaddress import ip_address
from urllib.parse import unquote, urlsplit

from hybridmarket.outbound.http import CallFailed
from hybridmarket.outbound.mail.addresses import BadAddress
from hybridmarket.settings import Settings

TIMEOUT_SECONDS = 30
MAILS_PER_CONNECTION = 20
"""Providers limit both how often one signs in, and how many mails a connection carries."""
_SPARE_SECONDS = 1.0


class PerhapsSent(CallFailed):
    """The server fell silent when it may have had all of the mail."""


class _Spare:
    """A connection between two mails. It hangs up unless it is taken soon."""

    def __init__(self, smtp: smtplib.SMTP, mails: int) -> None:
        self.smtp, self.mails = smtp, mails
        self._claim = threading.Lock()
        self._timer = threading.Timer(_SPARE_SECONDS, self._expire)
        self._timer.daemon = True
        self._timer.start()

    def take(self) -> bool:
        """Whether it can still be used."""
        self._timer.cancel()
        if self._claim.acquire(blocking=False):
            with suppress(OSError):
                if self.smtp.noop()[0] == 250:
                    return True
            self.smtp.close()
        return False

    def _expire(self) -> None:
        if self._claim.acquire(blocking=False):
            _hang_up(self.smtp)


class MailServer:
    """The operator names it, so the rule for admins' addresses does not apply."""

    def __init__(self, settings: Settings) -> None:
        self._url = urlsplit(settings.smtp_url or "")
        self._host = self._url.hostname or ""
        self._port = self._url.port or (465 if self._url.scheme == "smtps" else 587)
        self._name = f"The mail server at {self._host}:{self._port}"
        self._sender = settings.mail_sender
        self._spare: deque[_Spare] = deque()

    @contextmanager
    def connected(self) -> Iterator[smtplib.SMTP]:
        """For one mail. Unless that fails, the connection stays for a moment, in case another follows."""
        smtp, mails = self._reused() or (self._connect(), 0)
        try:
            yield smtp
        except BaseException:
            smtp.close()
            raise
        if mails + 1 < MAILS_PER_CONNECTION:
            self._spare.append(_Spare(smtp, mails + 1))
        else:
            _hang_up(smtp)

    def send(self, smtp: smtplib.SMTP, recipient: str, mail: bytes) -> None:
        broke_off = f"{self._name} broke off while taking a mail."
        try:
            self._address(smtp, recipient)
        except OSError:
            raise CallFailed("not_taken", broke_off, passing=True) from None
        try:
            code, words = smtp.data(mail)
        except smtplib.SMTPDataError as error:
            code, words = error.smtp_code, _as_bytes(error.smtp_error)
        except OSError:
            raise PerhapsSent("not_taken", broke_off, passing=True) from None
        if code != 250:
            raise CallFailed("not_taken", f"{self._name} turned a mail down: {_quoted(code, words)}.", passing=True)

    def _address(self, smtp: smtplib.SMTP, recipient: str) -> None:
        if not recipient.isascii() and not smtp.has_extn("smtputf8"):
            raise BadAddress(f"The mail server takes only unaccented Latin letters before the @, so not {recipient}.")
        code, words = smtp.mail(self._sender, [] if recipient.isascii() else ["SMTPUTF8"])
        if code != 250:
            cause = f"will not send as {self._sender}: {_quoted(code, words)}"
            raise CallFailed("unreachable", f"{self._name} {cause}.", passing=True)
        code, words = smtp.docmd("RCPT", f"TO:<{recipient}>")
        # 530 and 5.7.x are about us, as when the server will not relay, and the address may be good.
        if code >= 500 and code != 530 and not words.startswith(b"5.7."):
            raise BadAddress(f"The mail server refused {recipient}: {_quoted(code, words)}.")
        if code not in (250, 251):
            raise CallFailed("not_taken", f"{self._name} turned a mail down: {_quoted(code, words)}.", passing=True)

    def _reused(self) -> tuple[smtplib.SMTP, int] | None:
        """With the number of mails that it has carried."""
        try:
            spare = self._spare.pop()
        except IndexError:
            return None
        return (spare.smtp, spare.mails) if spare.take() else None

    def _connect(self) -> smtplib.SMTP:
        with ExitStack() as on_failure:
            try:
                smtp = on_failure.enter_context(closing(self._dial()))
                self._sign_in(smtp)
            except (OSError, UnicodeError) as error:
                raise CallFailed("unreachable", f"{self._name} {_cause(error)}.", passing=True) from None
            on_failure.pop_all()
        return smtp

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return ssl.create_default_context()

    def _dial(self) -> smtplib.SMTP:
        place = self._host, self._port, self._sender.rpartition("@")[2]
        if self._url.scheme == "smtps":
            return smtplib.SMTP_SSL(*place, timeout=TIMEOUT_SECONDS, context=self._trust)
        return smtplib.SMTP(*place, timeout=TIMEOUT_SECONDS)

    def _sign_in(self, smtp: smtplib.SMTP) -> None:
        smtp.ehlo_or_helo_if_needed()
        if self._url.scheme == "smtp":
            tls_off = self._url.query == "tls=off"
            if smtp.has_extn("starttls") and not tls_off:
                # A relay on this machine mostly has a certificate of its own making, and may do without TLS altogether.
                is_local_relay = _on_loopback(smtp) and not self._url.username
                smtp.starttls(context=None if is_local_relay else self._trust)
                smtp.ehlo_or_helo_if_needed()
            elif not _on_loopback(smtp) and (self._url.username or not tls_off):
                secret = "its password" if self._url.username else "people's links"
                cause = f"is not reached over TLS, so it was not sent {secret}"
                raise CallFailed("unreachable", f"{self._name} {cause}.", passing=True)
        if self._url.username:
            smtp.login(unquote(self._url.username), unquote(self._url.password or ""))


def _hang_up(smtp: smtplib.SMTP) -> None:
    with closing(smtp), suppress(OSError):
        smtp.quit()


def _on_loopback(smtp: smtplib.SMTP) -> bool:
    """By the address that was connected to, whatever its name."""
    return smtp.sock is not None and ip_address(smtp.sock.getpeername()[0]).is_loopback


def _cause(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return f"has a certificate that is not trusted ({error.verify_message.rstrip('.')})"
        case ssl.SSLError():
            return "did not set up TLS; smtps:// is for port 465, and smtp:// for 587 or 25"
        case smtplib.SMTPAuthenticationError():
            return "did not accept the name and password in HYBRIDMARKET_SMTP_URL"
        case smtplib.SMTPResponseException():
            return f"turned the connection down: {_quoted(error.smtp_code, _as_bytes(error.smtp_error))}"
        case TimeoutError() | smtplib.SMTPServerDisconnected():
            return f"hung up, or did not answer within {TIMEOUT_SECONDS} s"
        case smtplib.SMTPException():
            return "offers no way to sign in with the name and password in HYBRIDMARKET_SMTP_URL"
        case socket.gaierror() | UnicodeError():
            return "has a name that could not be looked up"
    return "could not be reached"


def _as_bytes(words: bytes | str) -> bytes:
    return words if isinstance(words, bytes) else words.encode()


def _quoted(code: int, words: bytes) -> str:
    text = b" ".join(words.replace(b"\0", b"").split()).decode(errors="replace")
    return f'"{code} {text[:200]}"'
