"""OpenCV's CSRT on saved frames. Runs in the peer's own environment, where handcue is not installed.

python superpixel_csrt.py FRAMES.npy X Y W H
"""

import json
import sys
import time

import cv2
import numpy as np

if __name__ == "__main__":
    cv2.setNumThreads(1)
    frames = np.ascontiguousarray(np.load(sys.argv[1])[..., ::-1])
    boxes = [[round(float(value)) for value in sys.argv[2:]]]
    start = time.process_time()
    tracker = cv2.TrackerCSRT.create()
    tracker.init(frames[0], boxes[0])
    boxes += [tracker.update(frame)[1] for frame in frames[1:]]
    print(json.dumps({"seconds": time.process_time() - start, "boxes": boxes}))
