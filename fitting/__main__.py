"""Fit what handcue ships, from the sets in $HANDCUE_DATA/data, into src/handcue/detection/fitted.

python -m fitting [ordinary] [gestures] [digits] [poses]
"""

import sys
from pathlib import Path

import numpy as np

from fitting.built_in import FITS
from fitting.chains import fit_ordinary
from fitting.sources import Sources
from handcue.detection.stored import detector_to_arrays
from handcue.threads import one_thread

FOLDER = Path(__file__).parents[1] / "src/handcue/detection/fitted"

with one_thread():
    ordinary = fit_ordinary(Sources())
    for name in sys.argv[1:] or ["ordinary", *FITS]:
        arrays = (
            ordinary.to_arrays()
            if name == "ordinary"
            else detector_to_arrays(FITS[name](Sources(), ordinary))
        )
        np.savez_compressed(path := FOLDER / f"{name}.npz", **arrays)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
