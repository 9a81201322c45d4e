"""Streams over TLS, from cameras on loopback."""

import shutil
import ssl
import subprocess

import pytest
from support.servers import Camera, answer, mjpeg, rtsp

from handcue.errors import ClipError, HandcueError
from handcue.video.source import open_source

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
both_schemes = pytest.mark.parametrize("scheme", ["https", "rtsps"])
HOSTS = ["localhost", "127.0.0.1"]


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    """The path of each certificate. Its key lies beside it."""
    folder = tmp_path_factory.mktemp("certificates")
    signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName="
    recipes = {
        "ca": "-subj /CN=authority",
        "signed": f"-subj /CN=signed {signed}DNS:localhost,IP:127.0.0.1",
        "elsewhere": f"-subj /CN=elsewhere {signed}DNS:elsewhere.invalid",
        "own": "-subj /CN=camera",
        "own with names": "-subj /CN=camera -addext subjectAltName=DNS:camera.invalid",
    }
    for name, recipe in recipes.items():
        command = f"openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 {recipe}".split()
        files = ["-out", f"{name}.pem", "-keyout", f"{name}.key"]
        subprocess.run([*command, *files], cwd=folder, check=True, capture_output=True)
    return {name: folder / f"{name}.pem" for name in recipes}


@pytest.fixture
def serve(pem, monkeypatch):
    """Start a camera with this certificate."""
    monkeypatch.delenv("http_proxy", raising=False)
    cameras = []

    def start(scheme, certificate, host="localhost"):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem[certificate], pem[certificate].with_suffix(".key"))
        cameras.append(camera := Camera(mjpeg if scheme == "https" else rtsp, tls))
        return camera, f"{scheme}://admin:sesame@{host}:{camera.port}/video"

    yield start
    for camera in cameras:
        camera.stop()


def width(url, ca_file=None):
    with open_source(url, ca_file=ca_file) as source:
        return next(iter(source)).width


@both_schemes
def test_an_unknown_certificate_is_refused_before_the_password_is_sent(serve, scheme):
    camera, url = serve(scheme, "own")
    with pytest.raises(ClipError, match=r"certificate is not trusted \(self.signed.*--ca-file"):
        width(url)
    assert not any(camera.requests)


@both_schemes
def test_the_systems_certificates_are_trusted(serve, pem, scheme, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(pem["ca"]))
    assert width(serve(scheme, "signed")[1]) == 64


@both_schemes
@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("shown", "trusted"),
    [("signed", "ca"), ("own", "own"), ("own with names", "own with names"), ("elsewhere", "elsewhere")],
)
def test_a_cameras_own_certificate_or_authority_can_be_trusted(serve, pem, scheme, host, shown, trusted):
    assert width(serve(scheme, shown, host)[1], pem[trusted]) == 64


@both_schemes
@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize(
    ("shown", "trusted", "cause"), [("elsewhere", "ca", "mismatch"), ("own", "own with names", "self.signed")]
)
def test_another_hosts_certificate_is_refused(serve, pem, scheme, host, shown, trusted, cause):
    camera, url = serve(scheme, shown, host)
    with pytest.raises(ClipError, match=f"certificate is not trusted.*{cause}"):
        width(url, pem[trusted])
    assert not any(camera.requests)


def test_a_redirect_to_tls_is_checked_too(serve):
    camera, url = serve("https", "own")
    front = Camera(answer(f"HTTP/1.0 302 Found\r\nLocation: {url}\r\n\r\n".encode()))
    with pytest.raises(ClipError):
        width(f"http://127.0.0.1:{front.port}/")
    front.stop()
    assert front.requests and not any(camera.requests)


def test_a_wrong_file_of_certificates_is_named(serve, pem, tmp_path):
    _, url = serve("https", "own")
    with pytest.raises(HandcueError, match=r"own\.key: .*no certificate"):
        width(url, pem["own"].with_suffix(".key"))
    with pytest.raises(HandcueError, match=r"missing\.pem: .*No such file"):
        width(url, tmp_path / "missing.pem")
