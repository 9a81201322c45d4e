"""One person in one room: puts the hand into the picture."""

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.demo.hand import Colour, Person, Sprite, draw_hand
from handcue.demo.room import draw_room
from handcue.video.frame import Size

_SKIN_TONES = np.array([(104, 68, 50), (150, 102, 74), (198, 146, 112), (224, 176, 148), (238, 200, 180)])
_POSE_STEPS = 5  # sprites between the relaxed hand and a pose


class Scene:
    def __init__(self, rng: np.random.Generator, size: Size, left_hand: bool, skin: Colour | None) -> None:
        tone = rng.uniform(0, len(_SKIN_TONES) - 1)
        red, green, blue = (int(np.interp(tone, range(len(shades)), shades)) for shades in _SKIN_TONES.T)
        self._person = Person(
            skin=skin or (red, green, blue),
            sleeve=tuple(rng.integers((30, 45, 60), (90, 110, 140)).tolist()),
            finger_length=rng.uniform(0.94, 1.05),
            stoutness=rng.uniform(0.95, 1.06),
        )
        self._palm_pixels = rng.uniform(0.145, 0.175) * min(size)
        self._lean = rng.uniform(-6, 6)
        self._side = -1 if left_hand else 1
        self._room = draw_room(rng, size)
        self._sprites: dict[tuple[str, int], Sprite] = {}

    def draw(self, centre: Array, pose: str, amount: float) -> Array:
        """The picture with the palm at pixel `centre`, `amount` of the way into `pose`."""
        sprite = self._sprite(pose, round(amount * _POSE_STEPS))
        picture = self._room.copy()
        height, width = picture.shape[:2]
        # The arm swings from an elbow below the middle of the picture.
        lean = self._lean - 0.6 * np.degrees(np.arctan2(centre[0] - width / 2, height))
        turn = cv2.getRotationMatrix2D((0, 0), lean, self._palm_pixels / sprite.scale)[:, :2]
        turn[:, 0] *= self._side
        offset = centre - turn @ sprite.palm_centre

        rows, columns = sprite.pixels.shape[:2]
        corners = np.array([(0, 0), (columns, 0), (0, rows), (columns, rows)]) @ turn.T + offset
        left, top = np.maximum(corners.min(0), 0).astype(int)
        right, bottom = np.minimum(corners.max(0), (width, height)).astype(int)
        placement = np.column_stack([turn, offset - (left, top)])
        layer = cv2.warpAffine(sprite.pixels, placement, (right - left, bottom - top))
        clear = cv2.cvtColor(255 - cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2RGB)
        behind = cv2.multiply(picture[top:bottom, left:right], clear, scale=1 / 255)
        picture[top:bottom, left:right] = cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))
        return picture

    def _sprite(self, pose: str, step: int) -> Sprite:
        key = (pose if step else "open", step)  # every pose starts from the same relaxed hand
        if key not in self._sprites:
            scale = max(self._palm_pixels, 44)  # any coarser, and the fingers lose their shading
            self._sprites[key] = draw_hand(self._person, pose, step / _POSE_STEPS, scale)
        return self._sprites[key]
