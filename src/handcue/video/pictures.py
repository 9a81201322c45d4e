"""One picture file of a frame folder."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.video.limits import MAX_SIDE, check_size

# Pillow knows formats, such as EPS, that start another program.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")


def read_picture(path: Path) -> Array:
    """Upright uint8 pixels, RGB or grey. Alpha is dropped."""
    try:
        # Pillow warns of large pictures and odd EXIF data; the first is checked here, the second harmless.
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            check_size(str(path), *image.size)
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip instead of scale
                return (np.asarray(image) >> 8).astype(np.uint8)
            return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
    except Image.DecompressionBombError as error:
        raise ClipError(f"{path}: its pixels are over the limit of {MAX_SIDE}x{MAX_SIDE}") from error
    except (OSError, ValueError, SyntaxError) as error:
        cause = getattr(error, "strerror", None) or "damaged, cut off or not a picture"
        raise ClipError(f"{path}: {cause}") from error
