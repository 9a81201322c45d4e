"""No message shows a password or a token, and no file's name is mangled."""

import traceback
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import handcue
from handcue.redaction import redacted, without_secrets

SHOWN = {
    "rtsp://me:SECRET@cam:554/live": "rtsp://cam:554/***",
    "rtsps://10.0.0.2:7441/SECRET?enableSrtp": "rtsps://10.0.0.2:7441/***",
    "rtsp://cam/user=me_password=SECRET_channel=1.sdp": "rtsp://cam/***",
    "http://me:SECRET@[::1]:80/": "http://[::1]:80",
    "http://me:SEC/RET@cam": "http://***",
    "http://me:SEC RET@cam": "http://cam",
    "rtsp://me:SECRET": "rtsp://***",
    "rtsp//me:SECRET@cam": "rtsp//cam",
    "rtsp//cam/SECRET": "rtsp//cam/***",
    "rtsp:/me:SECRET@cam": "rtsp:/cam",
    "rtsp:\\\\me:SECRET@cam\\live": "rtsp:\\\\cam/***",
    "rstp//me:SECRET@cam": "***",
    "me:SECRET@cam:554": "cam:554",
    "cam/video?password=SECRET": "cam/***",
    "cam.local:7441/SECRET": "cam.local:7441/***",
    "10.0.0.2/SECRET": "10.0.0.2/***",
}
HARMLESS = [
    "clips/wave/a@2x.mp4: no such file or folder",
    "C:\\clips\\a@2x.mp4: no such file or folder",
    "label=wave/a.mp4 [1.5-2 s]: holds no frames",
    "http/a.mp4, line 3: start '1:15/2' is not a time",
    "a stream URL starts with rtsp:// or https://",
    "tcp://head:8786: the scheduler has had no workers: run dask worker tcp://head:8786",
]


@pytest.mark.parametrize("typed", SHOWN)
def test_an_address_is_shown_as_its_scheme_host_and_port(typed):
    assert without_secrets(typed) == without_secrets(SHOWN[typed]) == SHOWN[typed]
    for message in ("{}: no answer", "No such command '{}'.", "Got unexpected extra argument ({})"):
        assert redacted(message.format(typed)) == message.format(SHOWN[typed])


@pytest.mark.parametrize("message", HARMLESS)
def test_other_messages_stay(message):
    assert redacted(message) == message


def test_a_file_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pass=1.mp4").touch()
    assert (without_secrets("pass=1.mp4"), without_secrets("pass=2.mp4")) == ("pass=1.mp4", "***")


@given(
    form=st.sampled_from(
        ["rtsp://me:{}@cam/live", "rtsp//me:{}@cam", "http://cam/v?user=me&pwd={}", "me:{}@cam:554"]
    ),
    password=st.text("XYZ@:/?#=&% ", min_size=1),
)
def test_no_part_of_a_password_is_shown(form, password):
    assert not set("XYZ") & set(without_secrets(form.format(password)))
    assert not set("XYZ") & set(redacted(f"{form.format(password.replace(' ', ''))}: no answer"))


@pytest.mark.parametrize("use", [handcue.load, handcue.Recognizer().fit])
def test_a_traceback_shows_no_password(use):
    url = "rtsp://me:SECRET@cam/live"
    with pytest.raises(handcue.HandcueError) as caught:
        use(url)
    assert "SECRET" not in "".join(traceback.format_exception(caught.value))
