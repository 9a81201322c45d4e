"""Fit the parameters that handcue ships, from the sets in $HANDCUE_DATA/data.

python -m fitting [ordinary] [gestures] [digits] [poses] [activations]

After `activations`, install handcue again, so that the build hook uses them, and then fit the others.
"""

import sys
from pathlib import Path

import numpy as np

from fitting.activations import fit_activations
from fitting.built_in import FITS
from fitting.chains import fit_ordinary
from fitting.sources import Sources
from handcue.detection.stored import detector_to_arrays
from handcue.threads import one_thread

HERE = Path(__file__).parent

with one_thread():
    for name in sys.argv[1:] or ["ordinary", *FITS]:
        path = HERE.parent / f"src/handcue/detection/fitted/{name}.npz"
        if name == "activations":
            path, arrays = HERE / path.name, fit_activations()
        elif name == "ordinary":
            arrays = fit_ordinary(Sources()).to_arrays()
        else:
            arrays = detector_to_arrays(FITS[name](Sources(), fit_ordinary(Sources())))
        np.savez_compressed(path, **arrays)
        print(f"{path.name}: {path.stat().st_size / 1000:.0f} kB")
