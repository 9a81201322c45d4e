"""One picture file."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps

from handcue.arrays import Array
from handcue.errors import ClipError
from handcue.video.limits import MAX_SIDE, check_size

# Pillow knows formats, such as EPS, that start another program.
_FORMATS = ("JPEG", "PNG", "BMP", "PPM", "TIFF", "WEBP")
_ANIMATIONS = {"PNG": "PNG", "WEBP": "WebP"}  # further pictures in a JPEG or TIFF are previews and the like
_DAMAGE = (OSError, ValueError, SyntaxError)


def read_picture(path: Path) -> Array:
    """Upright uint8 pixels, RGB or grey. Alpha is dropped."""
    try:
        with _opened(path, str(path)) as image:
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip instead of scale
                return (np.asarray(image) >> 8).astype(np.uint8)
            return np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or "damaged, cut off or not a picture"
        raise ClipError(f"{path}: {cause}") from error


def check_picture(file: Path | BinaryIO, name: str) -> bool:
    """Whether it starts as a picture does. One that is too large, or an animation, is a ClipError."""
    with suppress(*_DAMAGE), _opened(file, name):
        return True
    return False


@contextmanager
def _opened(file: Path | BinaryIO, name: str) -> Iterator[Image.Image]:
    try:
        # Pillow warns of large pictures and odd EXIF data; the first is checked here, the second harmless.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            check_size(name, *image.size)
            if (kind := _ANIMATIONS.get(image.format or "")) and getattr(image, "is_animated", False):
                raise ClipError(f"{name}: an animated {kind} is not supported; convert it to MP4 or GIF")
            yield image
    except Image.DecompressionBombError as error:
        raise ClipError(f"{name}: its pixels are over the limit of {MAX_SIDE}x{MAX_SIDE}") from error
