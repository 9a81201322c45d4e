"""Switch a light, here one in the terminal, by swiping up or down: python examples/light.py [SOURCE]"""

import sys

from handcue import Spotter
from handcue.video.source import open_source

STATES = {"up": "on", "down": "off"}

with open_source(sys.argv[1] if len(sys.argv) > 1 else 0) as source:
    spotter = Spotter(live=source.live)
    for frame in source:
        for event in spotter.push(frame, frame.time):
            if event.label in STATES:
                print(f"The light is {STATES[event.label]}")  # call your lamp's API here
