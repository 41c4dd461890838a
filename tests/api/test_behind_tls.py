"""The server behind a real nginx that ends TLS, with a certificate made for the test."""

import json
import shutil
import socket
import ssl
import subprocess

import httpx2
import pytest
from websockets.sync.client import connect

from tests.support.admins import PASSWORD, invitation
from tests.support.ports import free_port
from tests.support.requirements import require
from tests.support.servers import ThreadServer, settings_for
from tests.support.waiting import PATIENCE_SECONDS, wait_for

# It passes on no Host header, as nginx does by default, so only the public URL tells the server its name.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{front} ssl; ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    location / {{
      proxy_pass http://127.0.0.1:{back}; proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
      proxy_set_header X-Forwarded-For $remote_addr;
    }}
  }}
}}
"""
CERTIFY = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxied(tmp_path):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx and shutil.which("openssl"), "nginx or openssl is not installed.")
    front = free_port()
    settings = settings_for(tmp_path, public_url=f"https://127.0.0.1:{front}/")
    (tmp_path / "nginx.conf").write_text(NGINX.format(front=front, back=settings.port))
    subprocess.run([*CERTIFY.split(), "-keyout", "key.pem", "-out", "certificate.pem"], cwd=tmp_path, check=True)
    with (
        ThreadServer(settings) as server,
        subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy,
    ):
        try:
            wait_for(lambda: listening(front))
            yield server, ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        finally:
            proxy.terminate()


def test_links_cookies_writes_and_sockets_follow_the_public_address(proxied):
    server, trust = proxied
    public = server.settings.public_url
    with httpx2.Client(base_url=f"{public}/api/v1", headers={"Origin": public}, verify=trust, timeout=60) as browser:
        welcome = browser.post("/admins/accept", json={"token": invitation(server), "name": "a", "password": PASSWORD})
        assert "; Secure" in welcome.headers["set-cookie"]
        assert "max-age" in welcome.headers["strict-transport-security"]

        study = browser.post("/studies", json={"name": "s", "markets": [{"question": "?"}]}).raise_for_status().json()
        (person,) = browser.post(f"/studies/{study['id']}/participants", json={"count": 1}).json()
        assert person["link"].startswith(f"{public}/join#")
        cookie = browser.post("/join", json={"token": person["token"]}).headers["set-cookie"]
        assert "; Secure" in cookie

        unencrypted = {"Origin": public.replace("https", "http")}
        assert browser.post(f"/studies/{study['id']}/open", headers=unencrypted).status_code == 403

    address = f"{public.replace('https', 'wss')}/api/v1/studies/{study['id']}/ws?participant={person['id']}"
    with connect(address, ssl=trust, origin=public, additional_headers={"Cookie": cookie.split(";")[0]}) as connection:
        assert json.loads(connection.recv(PATIENCE_SECONDS))["type"] == "snapshot"
