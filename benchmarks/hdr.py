"""Accuracy on smarthome when the test clips are HDR: python -m benchmarks.hdr

It needs an `ffmpeg` with zscale, whose conversion owes nothing to the one under test.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import clips_of, examples_of, percent, print_table
from handcue.evaluation.protocols import splits
from handcue.hands.observation import Observation
from handcue.recognizer.model import Model
from handcue.recognizer.recipes import make_recipe
from handcue.threads import one_thread
from handcue.video import DEFAULT_FPS, Clip

SET = "smarthome"
RECIPE = make_recipe("auto")
WHITE_NITS = (203, 100)  # where converters put the white of ordinary video
TO_PQ = (
    "scale=out_color_matrix=bt709:out_range=tv,"
    "zscale=min=709:tin=709:pin=709:m=2020_ncl:t=smpte2084:p=2020:npl={},format=yuv420p10le"
)


@one_thread()
def observe_as_hdr(clip: Clip, nits: int) -> Observation:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hdr.mp4")
        reading = ["ffmpeg", "-v", "error", "-filter_threads", "1", "-threads", "1", "-i", str(clip)]
        writing = ["-an", "-c:v", "libx264", "-preset", "ultrafast", "-qp", "20", "-threads", "1", str(path)]
        subprocess.run([*reading, "-vf", TO_PQ.format(nits), *writing], check=True)
        return RECIPE.observe(path, DEFAULT_FPS)


def accuracy(tested: list[Observation]) -> float:
    """Taught by the other people's clips as they are."""
    examples, right = examples_of(SET), []
    for train, test in splits("people", [str(e.label) for e in examples], [e.person for e in examples]):
        answers = Model.fit(RECIPE, [examples[i] for i in train]).predict([tested[i] for i in test])
        right += [answer.best == examples[i].label for i, answer in zip(test, answers, strict=True)]
    return float(np.mean(right))


def rows() -> Iterator[tuple[str, str]]:
    yield "As recorded", percent(accuracy([example.observation for example in examples_of(SET)]))
    for nits in WHITE_NITS:
        observed = [observe_as_hdr(each.clip, nits) for each in clips_of(SET)]
        yield f"PQ, white at {nits} nits", percent(accuracy(observed))


if __name__ == "__main__":
    print_table(["Test clips", "Accuracy, %"], rows())
