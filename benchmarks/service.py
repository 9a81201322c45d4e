"""Four cameras and a broker, killed or frozen at random under `handcue serve`: python -m benchmarks.service

An argument gives the minutes, which are 10 by default. It needs mosquitto and Xvfb.
"""

import json
import math
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.common import print_table
from handcue.demo import render_stream
from handcue.outputs.settings import MAX_AGE
from tests.support.broker import Mosquitto
from tests.support.desktop import Desktop, virtual_desktop
from tests.support.servers import Camera, as_jpeg, free_port, showing

FPS = 10
NAMES = "abcd"  # of the cameras, and of the keys that they hold down


class Victim:
    """Something that is up for 10 to 50 s, and then killed or frozen for 3 to 25 s."""

    def __init__(self, seed: int, kill: Callable[[], None], start: Callable[[], None]) -> None:
        self.up, self.frozen, self.outages = True, False, 0
        self._random, self._kill, self._start = random.Random(seed), kill, start
        self.changed = time.time()
        self._due = self.changed + self._random.uniform(20, 50)

    def step(self, now: float) -> None:
        if now < self._due:
            return
        if self.frozen or (self.up and self._random.random() < 0.3):
            self.freeze(not self.frozen)
        else:
            self._kill() if self.up else self._start()
        self.outages += self.up
        self.up, self.changed = not self.up, now
        self._due = now + (self._random.uniform(10, 50) if self.up else self._random.uniform(3, 25))

    def freeze(self, frozen: bool) -> None:
        self.frozen = frozen


class Broker(Victim):
    def __init__(self, mosquitto: Mosquitto) -> None:
        super().__init__(0, mosquitto.kill, mosquitto.start)
        self.mosquitto = mosquitto

    def freeze(self, frozen: bool) -> None:
        super().freeze(frozen)
        self.mosquitto.process.send_signal(signal.SIGSTOP if frozen else signal.SIGCONT)


class Room(Victim):
    """A camera on someone rendered, who gives a thumbs-up by the wall clock, and so also while it is down."""

    def __init__(self, seed: int) -> None:
        stream = render_stream(["thumbs_up"] * 2, seed, fps=FPS, hold=2)
        self._jpegs, self._truth = [as_jpeg(picture) for picture in stream.frames()], stream.truth
        self._period = len(self._jpegs) / FPS
        self.frozen = False
        self.camera = Camera(showing(self._jpeg, FPS))
        super().__init__(seed, self.camera.stop, self.camera.start)

    def _jpeg(self) -> bytes | None:
        return None if self.frozen else self._jpegs[int(time.time() * FPS) % len(self._jpegs)]

    def gesture_at(self, moment: float, slack: float = 0.5) -> float | None:
        """The start of the thumbs-up that shows then. A pose shows a little before and after its hold."""
        laps, into = divmod(moment, self._period)
        shown = (start for _, start, end in self._truth if start - slack <= into <= end + slack)
        return next((laps * self._period + start for start in shown), None)


def settings(rooms: dict[str, Room], url: str) -> str:
    cameras = (
        f'[[camera]]\nname = "{name}"\nsource = "http://127.0.0.1:{room.camera.port}"\n'
        f'[[on]]\ngesture = "thumbs_up"\ncamera = "{name}"\nkey = "{name}"\nwhen = "held"\n'
        for name, room in rooms.items()
    )
    return f'[mqtt]\nurl = "{url}"\n[watch]\nmodel = "poses"\n' + "".join(cameras)


def follow(
    rooms: dict[str, Room], broker: Broker, desktop: Desktop, service: psutil.Process, minutes: float
) -> Iterator[tuple[str, str]]:
    start, state = time.time(), broker.mosquitto.states.get
    warranted, right = dict.fromkeys(rooms, start), dict.fromkeys(rooms, start)
    overstay = wrong = 0.0
    memory: dict[int, float] = {}
    while (now := time.time()) < start + 60 * minutes:
        for victim in (broker, *rooms.values()):
            victim.step(now)
        for name, room in rooms.items():
            if not desktop.is_down(name) or (room.up and room.gesture_at(now, slack=0)):
                warranted[name] = now
            overstay = max(overstay, now - warranted[name])
            online = state("handcue/status") == state(f"handcue/{name}/status") == "online"
            if not broker.up or online == room.up:
                right[name] = now
            wrong = max(wrong, now - max(right[name], room.changed))
        memory[math.ceil((now - start) / 60)] = service.memory_info().rss / 2**20
        time.sleep(0.1)
    yield (
        "Outages of cameras, of the broker",
        f"{sum(each.outages for each in rooms.values())}, {broker.outages}",
    )
    yield "Longest that a key stayed down after its pose or camera went", f"{overstay:.1f} s"
    yield "Longest that availability was wrong", f"{wrong:.1f} s"
    yield (
        "Memory after each minute, MB",
        " ".join(f"{memory[minute]:.0f}" for minute in sorted(memory) if minute),
    )


def judge(rooms: dict[str, Room], mosquitto: Mosquitto) -> Iterator[tuple[str, str]]:
    """Each event is matched to the thumbs-up that its `time` lies in, and its age is counted from that."""
    gestures, ages, strays = Counter[tuple[str, float]](), [], 0
    for arrived, (topic, payload) in zip(mosquitto.times, mosquitto.heard, strict=False):
        if topic.startswith("handcue/") and topic.endswith("/event"):
            event = json.loads(payload)
            start = rooms[event["camera"]].gesture_at(event["time"])
            if start is None or event["label"] != "thumbs_up":
                strays += 1
            else:
                gestures[event["camera"], start] += 1
                ages.append(arrived - event["time"])
    yield "Events; those that match no gesture", f"{len(ages) + strays}; {strays}"
    yield "Twice", str(sum(count > 1 for count in gestures.values()))
    yield f"Later than {MAX_AGE:g} s; the latest", f"{sum(age > MAX_AGE for age in ages)}; {max(ages):.1f} s"


def soak(minutes: float) -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        desktop = stack.enter_context(virtual_desktop())
        mosquitto = stack.enter_context(Mosquitto(folder, free_port()))
        rooms = {name: Room(seed) for seed, name in enumerate(NAMES, start=1)}
        (folder / "handcue.toml").write_text(settings(rooms, mosquitto.url))
        command = [sys.executable, "-m", "handcue", "serve", folder / "handcue.toml"]
        environment = os.environ | {"DISPLAY": desktop.name, "no_proxy": "127.0.0.1"}
        service = stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL))
        stack.callback(service.terminate)
        while not mosquitto.heard and service.poll() is None:
            time.sleep(0.1)
        yield from follow(rooms, Broker(mosquitto), desktop, psutil.Process(service.pid), minutes)
        yield from judge(rooms, mosquitto)
        service.terminate()
        yield (
            "Exit status on SIGTERM; keys still down",
            f"{service.wait()}; {sum(map(desktop.is_down, NAMES))}",
        )


if __name__ == "__main__":
    print_table(["Measure", "Result"], soak(float(sys.argv[1]) if sys.argv[1:] else 10))
