"""Writing a mail and handing it to a real mail server."""

import ssl
from datetime import UTC, datetime

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from pydantic import ValidationError

from hybridmarket.outbound.http import CallFailed
from hybridmarket.outbound.mail import smtp
from hybridmarket.outbound.mail.addresses import BadAddress, deliverable
from hybridmarket.outbound.mail.letters import Letter, Line, Part, message
from hybridmarket.outbound.mail.smtp import MailServer
from hybridmarket.settings import Settings
from tests.support.mail import Inbox, Mail
from tests.support.waiting import wait_for

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")

SIGN_IN = "me%40example.org:s3cret%2Fword@"
ONE_CLICK = f"https://example.org/unsubscribe?key={'k' * 90}"


def written(text="A study", recipient="ada@example.org"):
    line = Line(text, text, "https://example.org/join#token")
    letter = Letter("en", text, text, [text], line, [Part("News", [line])], "Footer", line, ONE_CLICK)
    return message(letter, "from@example.org", recipient, datetime.now(UTC))


def send(url, recipient="ada@example.org", server=None):
    server = server or MailServer(Settings(smtp_url=url))
    with server.connected() as connection:
        server.send(connection, recipient, written(recipient=recipient))


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """Gives a server's context for a name. Only this test's authority is trusted."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def context(name="127.0.0.1", signer=authority):
        made = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        signer.issue_cert(name).configure_cert(made)
        return made

    return context


class Accounts(list):
    """The sign-ins that a server has heard."""

    def __call__(self, server, session, envelope, mechanism, given):
        self.append(tuple(given))
        return AuthResult(success=tuple(given) == (b"me@example.org", b"s3cret/word"), handled=False)

    def __bool__(self):
        return True


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_it_signs_in_over_tls_and_only_to_a_trusted_certificate(tls, monkeypatch, scheme):
    monkeypatch.setattr(smtp, "_on_loopback", lambda _: False)

    def server(context, heard):
        starttls = {"tls_context": context, "require_starttls": True}
        chosen = starttls if scheme == "smtp" else {"ssl_context": context, "auth_require_tls": False}
        return Inbox(authenticator=heard, auth_required=True, **chosen)

    with server(tls(), Accounts()) as inbox:
        send(f"{scheme}://{SIGN_IN}127.0.0.1:{inbox.port}")
        assert len(inbox.take()) == 1
        with pytest.raises(CallFailed, match="did not accept the name and password") as failure:
            send(f"{scheme}://me:mistyped@127.0.0.1:{inbox.port}")
        assert "mistyped" not in str(failure.value) and failure.value.passing
    for context in (tls("another.test"), tls(signer=trustme.CA())):
        with server(context, heard := Accounts()) as inbox, pytest.raises(CallFailed, match="not trusted"):
            send(f"{scheme}://{SIGN_IN}127.0.0.1:{inbox.port}")
        assert heard == []


def test_mails_in_a_row_share_a_sign_in_and_outlast_a_server_that_hangs_up(monkeypatch):
    monkeypatch.setattr(smtp, "_SPARE_SECONDS", 60)
    with Inbox(authenticator=(heard := Accounts()), auth_require_tls=False) as inbox:
        server, talks = MailServer(Settings(smtp_url=f"smtp://{SIGN_IN}127.0.0.1:{inbox.port}")), []
        inbox.on_data = talks.append
        for _ in range(smtp.MAILS_PER_CONNECTION + 1):
            send(None, server=server)
        assert len(heard) == 2
        inbox.stop()
        inbox.start()
        monkeypatch.setattr(smtp, "_SPARE_SECONDS", 0)
        send(None, server=server)
        assert len(heard) == 3 and len(inbox.take()) == smtp.MAILS_PER_CONNECTION + 2
        wait_for(lambda: talks[-1].transport is None)


def test_a_relay_on_this_machine_needs_no_trusted_certificate_unless_it_is_sent_a_password(tls):
    with Inbox(tls_context=tls("host.test", trustme.CA()), authenticator=(heard := Accounts())) as inbox:
        send(inbox.url)
        with pytest.raises(CallFailed, match="not trusted"):
            send(f"smtp://{SIGN_IN}127.0.0.1:{inbox.port}")
        assert len(inbox.take()) == 1 and heard == []


def test_beyond_loopback_nothing_goes_in_clear_unless_asked_and_a_password_never(monkeypatch):
    with Inbox(authenticator=(heard := Accounts()), auth_require_tls=False) as inbox:
        place = f"127.0.0.1:{inbox.port}"
        send(f"smtp://{SIGN_IN}{place}")
        assert len(inbox.take()) == len(heard) == 1
        monkeypatch.setattr(smtp, "_on_loopback", lambda _: False)
        for url in (f"{SIGN_IN}{place}", f"{SIGN_IN}{place}?tls=off", place):
            with pytest.raises(CallFailed, match="not reached over TLS"):
                send(f"smtp://{url}")
        assert not inbox.take() and len(heard) == 1
        send(f"smtp://{place}?tls=off")
        assert len(inbox.take()) == 1


def test_only_a_refusal_of_the_address_itself_is_final():
    with Inbox() as inbox:
        for reply, kind in {
            "550 5.1.1 Unknown": BadAddress,
            "450 Later": CallFailed,
            "554 5.7.1 No relay": CallFailed,
        }.items():
            inbox.refusals["ada@example.org"] = reply
            with pytest.raises(kind, match=reply):
                send(inbox.url)
        send(inbox.url, "zoë@example.org")
        assert inbox.take()[0].recipients == ["zoë@example.org"]


@pytest.mark.parametrize(
    "text",
    [
        'Smith, "J" <x@example.com>\r\nBcc: y@example.com',
        "=?utf-8?q?a=0D=0ABcc:_y@example.com?=",
        "预测研究 é " * 20 + "<script>{{ 1 }}</script>",
    ],
)
def test_users_text_stays_text(text):
    mail, one_line = Mail([], written(text)), " ".join(text.split())
    assert mail.subject == one_line and one_line in mail.text
    assert [address.addr_spec for address in mail.parsed["From"].addresses] == ["from@example.org"]
    assert "Bcc" not in mail.parsed and "<script>" not in mail.html and "<x@" not in mail.html
    assert f"List-Unsubscribe: <{ONE_CLICK}>\r\n".encode() in mail.raw
    assert mail.raw.isascii() and max(map(len, mail.raw.splitlines())) < 998


def test_addresses_as_rosters_have_them():
    for cell in ("o'neil+a@example.org ", "O'Neil, Pat <o'neil+a@example.org>", "mailto:o'neil+a@example.org"):
        assert deliverable(cell) == "o'neil+a@example.org"
    assert deliverable("a@bücher.example") == "a@xn--bcher-kva.example"
    for cell in ("a@example.org; b@example.org", "a@example,org", "a b@example.org", "a@", "a@example.org\r\nDATA"):
        with pytest.raises(BadAddress, match="is not one e-mail address"):
            deliverable(cell)


def test_settings_name_the_sender_and_never_quote_the_password():
    public = {"public_url": "https://markets.example.org"}
    assert Settings(smtp_url="smtp://mail.test", **public).mail_sender == "hybridmarket@markets.example.org"
    assert Settings(smtp_url=f"smtp://{SIGN_IN}mail.test", **public).mail_sender == "me@example.org"
    assert Settings(smtp_url=f"smtp://{SIGN_IN}localhost", mail_from="a@example.org").mail_sender == "a@example.org"
    assert "s3cret" not in repr(Settings(smtp_url=f"smtp://{SIGN_IN}localhost"))
    causes = {"smtp://me:s3cret@mail.test": "public URL", "smtp://me:s3cret/word@localhost": "percent-encoded"}
    for url, cause in causes.items():
        with pytest.raises(ValidationError, match=cause) as refused:
            Settings(smtp_url=url)
        assert "s3cret" not in str(refused.value)
