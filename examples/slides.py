"""Turn slides by swiping, with slides.toml: python examples/slides.py [SOURCE]. Needs the `keys` extra."""

import sys
from pathlib import Path

import handcue
from handcue.outputs import load_outputs
from handcue.video.source import open_source

recognizer = handcue.load()
keys = load_outputs(Path(__file__).with_suffix(".toml"), list(recognizer.classes_))
with keys as outputs, open_source(sys.argv[1] if len(sys.argv) > 1 else 0) as source:
    spotter = handcue.Spotter(recognizer, live=source.live)
    for frame in source:
        for event in spotter.push(frame, frame.time):
            print(event)
            outputs.send(event)
