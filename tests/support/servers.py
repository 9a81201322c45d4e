"""Network cameras on loopback, which a test can stop and start again. Each frame is a shade brighter."""

import itertools
import re
import socket
import socketserver
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np

RATE = 50


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Camera:
    """`serve(camera, handler)` talks to one client, over TLS if there is an SSLContext `tls`."""

    def __init__(self, serve, tls=None):
        self.port, self.sent, self.requests, self._serve, self._tls = 0, 0, [], serve, tls
        self.start()

    def start(self):
        camera = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with suppress(OSError):
                    camera._serve(camera, self)

        class Server(socketserver.ThreadingTCPServer):
            allow_reuse_address = daemon_threads = True

        self.stopped = threading.Event()
        self._server = Server(("127.0.0.1", self.port), Handler)
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        self.stopped.set()

    def pictures(self):
        stopped = self.stopped
        while not stopped.wait(1 / RATE):
            self.sent += 1
            yield np.full((48, 64, 3), min(self.sent, 255), np.uint8)

    def read_request(self, handler):
        lines = itertools.takewhile(bytes.strip, handler.rfile)
        self.requests.append(b"".join(lines).decode())
        return self.requests[-1]


def answer(content):
    def serve(camera, handler):
        camera.read_request(handler)
        handler.wfile.write(content)

    return serve


def as_jpeg(picture):
    return cv2.imencode(".jpg", picture[..., ::-1])[1].tobytes()


def mjpeg(camera, handler):
    if "Authorization: Basic " not in camera.read_request(handler):
        handler.wfile.write(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="c"\r\n\r\n')
        return
    send_mjpeg(handler, map(as_jpeg, camera.pictures()))


def showing(jpeg_now, rate=10):
    """A way to serve MJPEG of whatever `jpeg_now()` gives. While that is None, the camera hangs."""

    def serve(camera, handler):
        camera.read_request(handler)
        stopped = camera.stopped
        send_mjpeg(handler, filter(None, (jpeg_now() for _ in iter(lambda: stopped.wait(1 / rate), True))))

    return serve


def send_mjpeg(handler, jpegs):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n")
    for jpeg in jpegs:
        part = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
        handler.wfile.write(part % (len(jpeg), jpeg))


def raw_mjpeg(camera, handler):
    """As `rpicam-vid --codec mjpeg --listen` sends it."""
    for picture in camera.pictures():
        handler.wfile.write(cv2.imencode(".jpg", cv2.resize(picture, (640, 480)))[1].tobytes())


def rtsp(camera, handler):
    """H.264 in RTP, interleaved on the control connection."""
    session = "v=0\r\ns=camera\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:v\r\n"
    request = ""
    while not request.startswith("PLAY"):
        if not (request := camera.read_request(handler)):
            return
        body = session if request.startswith("DESCRIBE") else ""
        headers = [re.search(r"CSeq: \d+", request)[0], "Session: 1", f"Content-Length: {len(body)}"]
        if request.startswith("SETUP"):
            headers.append("Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        handler.wfile.write("\r\n".join(["RTSP/1.0 200 OK", *headers, "", body]).encode())
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.time_base = 64, 48, "yuv420p", Fraction(1, RATE)
    encoder.options = {"tune": "zerolatency", "threads": "1", "g": "10", "qp": "5"}
    sequence = itertools.count()
    for index, picture in enumerate(camera.pictures()):
        (packet,) = encoder.encode(av.VideoFrame.from_ndarray(picture, "rgb24"))
        units = re.split(b"\0?\0\0\1", bytes(packet))[1:]
        for unit in units:
            marker = 128 * (unit is units[-1])
            rtp = struct.pack(">BBHII", 128, 96 + marker, next(sequence), index * 90000 // RATE, 1) + unit
            handler.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
