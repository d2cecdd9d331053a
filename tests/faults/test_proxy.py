"""The nginx configuration of docs/deployment.md, run on loopback with a certificate of its own."""

import json
import re
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
import requests
from websockets.sync.client import connect

from tests.league.site import RANDOM_BOT, Site
from tests.needs import free_port, program, wait_for

pytestmark = pytest.mark.slow

GUIDE = Path(__file__).parents[2] / "docs" / "deployment.md"
CERTIFICATE = (
    "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out certificate.pem "
    "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
)


def configuration(folder, port, site):
    documented = re.search(r"```nginx\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    local = documented.replace("listen 443", f"listen 127.0.0.1:{port}")
    local = local.replace("/etc/trunfo", str(folder)).replace("http://127.0.0.1:8000", site.url)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    # One process stays whoever started it, but some builds insist on a user that exists.
    alone = f"daemon off; master_process off; user root; pid {folder}/pid; events {{}}"
    return f"{alone} http {{ access_log off; {scratch}\n{local} }}"


@pytest.fixture
def proxied(tmp_path):
    nginx, port = program("nginx", also_in=["/usr/sbin"]), free_port()
    subprocess.run(
        [program("openssl"), *CERTIFICATE.split()], cwd=tmp_path, check=True, capture_output=True
    )
    site = Site(tmp_path, {"TRUNFO_URL": f"https://127.0.0.1:{port}"})
    (tmp_path / "nginx.conf").write_text(configuration(tmp_path, port, site))
    with subprocess.Popen([nginx, "-e", "stderr", "-p", tmp_path, "-c", "nginx.conf"]) as proxy:
        try:
            site.start("--workers", "1")
            assert proxy.poll() is None, "nginx refused its configuration"
            yield site
        finally:
            proxy.terminate()
            site.stop()


def test_pages_uploads_and_sockets_work_through_the_documented_proxy(proxied):
    address, trusted = proxied.environment["TRUNFO_URL"], str(proxied.folder / "certificate.pem")
    browser = requests.Session()
    browser.trust_env, browser.verify = False, trusted

    def home():
        with suppress(requests.ConnectionError):
            return browser.get(address)

    assert "max-age" in wait_for(home, "nginx").headers["Strict-Transport-Security"]
    direct = requests.get(proxied.url, allow_redirects=False)
    assert (direct.status_code, direct.headers["Location"][:6]) == (301, "https:")

    link = proxied.last_line("link", "ana", "--admin")
    browser.get(link)
    assert browser.get(f"{address}/console/status/", allow_redirects=False).status_code == 200
    assert all(cookie.secure for cookie in browser.cookies if cookie.name != "messages")
    form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    assert browser.post(f"{address}/sign-out/", data=form, headers={"Origin": address}).ok

    uploaded = browser.post(
        f"{address}/api/v1/bots/",
        data={"name": "large"},
        files={"file": ("bot.py", RANDOM_BOT + "# padding\n" * 150_000)},  # past nginx's usual cap
        headers={"Authorization": f"Token {proxied.last_line('token', 'ana')}"},
    )
    assert uploaded.json()["url"].startswith(address)
    secure = ssl.create_default_context(cafile=trusted)
    with connect(f"wss{address[5:]}/ws/bots/large/", ssl=secure, origin=address) as socket:
        assert json.loads(socket.recv(60))["type"] == "version.checking"
