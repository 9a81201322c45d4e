"""Drawing a posed skeleton as one shaded sprite of hand, forearm and sleeve."""

from dataclasses import dataclass

import cv2
import numpy as np

from handcue.arrays import Array
from handcue.hands.skeleton import PALM, posed_joints

Colour = tuple[int, int, int]

_CORNER = np.array([-2.0, -2.3])  # of the sprite, in palms from the wrist
_EXTENT = np.array([4.4, 8.0])  # the arm is long enough to leave the picture
_FINGER_RADII = np.outer([1, 1.02, 0.96, 0.86], [0.127, 0.114, 0.103, 0.092])
_THUMB_RADII = [0.2, 0.15, 0.126, 0.106]
_LIGHT = np.array([-0.35, -0.45, 0.82], np.float32)
# Start, control point and end of each curve, as (toward the thumb, toward the fingers).
_PALM_LINES = [
    [(0.5, 0.68), (-0.1, 0.6), (-0.02, 0.1)],
    [(0.5, 0.7), (0, 0.66), (-0.5, 0.45)],
    [(0.2, 0.9), (-0.1, 0.72), (-0.72, 0.72)],
    [(0.35, -0.03), (0, 0.03), (-0.35, 0)],
]


@dataclass(frozen=True)
class Person:
    skin: Colour
    sleeve: Colour
    finger_length: float
    stoutness: float


@dataclass(frozen=True)
class Sprite:
    pixels: Array  # (H, W, 4) RGBA, colour already multiplied by alpha
    palm_centre: Array
    scale: float  # pixels per palm


class _Relief:
    """The height of the nearest surface at each pixel, built from tapered capsules."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        width, height = (_EXTENT * scale).astype(int)
        self.height = np.full((height, width), -0.3, np.float32)
        self.cover = np.zeros((height, width), np.float32)

    def pixel(self, point: Array) -> Array:
        return (point[..., :2] - _CORNER) * self.scale

    def add(self, start: Array, end: Array, radii: tuple[float, float], flatten: float = 1) -> None:
        ends, margin = self.pixel(np.array([start, end])), max(radii) * self.scale + 2
        left, top = np.maximum(ends.min(0) - margin, 0).astype(int)
        right, bottom = np.minimum(ends.max(0) + margin, self.cover.shape[::-1]).astype(int)
        x = ((np.arange(left, right) - ends[0, 0]) / self.scale).astype(np.float32)
        y = ((np.arange(top, bottom) - ends[0, 1]) / self.scale).astype(np.float32)[:, None]
        dx, dy, dz = (end - start).tolist()
        along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
        distance = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)
        radius = float(radii[0]) + along * float(radii[1] - radii[0])
        bulge = flatten * np.sqrt(np.maximum(radius**2 - distance**2, 0))
        cover = np.clip((radius - distance) * self.scale + 0.5, 0, 1)
        box = np.s_[top:bottom, left:right]
        self.height[box] += cover * np.maximum(float(start[2]) + along * dz + bulge - self.height[box], 0)
        self.cover[box] = np.maximum(self.cover[box], cover)

    def blur(self, image: Array, palms: float) -> Array:
        return cv2.GaussianBlur(image, (int(palms * self.scale * 2) * 2 + 1,) * 2, palms * self.scale)

    def smooth(self, palms: float) -> None:
        """Melt the capsules added so far into one surface."""
        melted = self.blur(self.height * self.cover, palms) / (self.blur(self.cover, palms) + 1e-6)
        self.height += self.cover * (melted - self.height)

    def shading(self) -> Array:
        surface = self.blur(self.height, 0.014)
        slope_x = cv2.Sobel(surface, -1, 1, 0, scale=self.scale / 8)
        slope_y = cv2.Sobel(surface, -1, 0, 1, scale=self.scale / 8)
        lit = (_LIGHT[2] - _LIGHT[0] * slope_x - _LIGHT[1] * slope_y) / np.sqrt(1 + slope_x**2 + slope_y**2)
        hollow = np.clip(self.blur(self.height, 0.09) - self.height, 0, 0.15)
        return (0.56 + 0.52 * np.maximum(lit, 0)) * (1 - 2.2 * hollow)


def draw_hand(person: Person, pose: str, amount: float, scale: float) -> Sprite:
    """Draw a right hand `amount` of the way into `pose`, at `scale` pixels per palm."""
    joints = posed_joints(pose, amount, person.finger_length)
    relief = _Relief(scale)
    sleeve = _add_arm(relief, joints, person.stoutness)
    _add_palm(relief, joints, person.stoutness)
    palm_height = relief.height.copy()
    _add_digits(relief, joints, person.stoutness)
    bare_palm = relief.height < palm_height + 0.02
    marks = _palm_lines(relief, joints) * bare_palm + _creases(relief, joints)
    shade = relief.shading() * (1 - 0.22 * relief.blur(marks, 0.012))

    channels = []
    # Skin keeps its red in shadow, since light scatters through it.
    for skin, cloth, falloff in zip(person.skin, person.sleeve, (0.85, 1.15, 1.25), strict=True):
        colour = cv2.pow(shade, falloff) * skin
        channels.append((colour + sleeve * (shade * cloth - colour)) * relief.cover)
    shadow = 0.2 * relief.blur(np.roll(relief.cover, int(0.12 * scale), axis=1), 0.1)
    alpha = 255 * (relief.cover + (1 - relief.cover) * shadow)
    pixels = cv2.convertScaleAbs(cv2.merge([*channels, alpha]))
    return Sprite(pixels, relief.pixel(joints[PALM].mean(0)), scale)


def _add_arm(relief: _Relief, joints: Array, stoutness: float) -> Array:
    """Add the forearm, which follows the hand's roll, and return the sleeve's mask."""
    cuff = np.array([-0.55 * joints[9, 0], 1.15 + 0.3 * joints[9, 0], 0])
    elbow, shoulder = cuff * 2, np.array([cuff[0] * 2, 6, 0])
    relief.add(joints[0], cuff, (0.29 * stoutness, 0.37 * stoutness), flatten=0.45)
    cloth = _Relief(relief.scale)
    for layer in (relief, cloth):
        layer.add(cuff * 1.2, elbow, (0.46, 0.52), flatten=0.7)
        layer.add(elbow, shoulder, (0.52, 0.62), flatten=0.7)
    return cloth.cover


def _add_palm(relief: _Relief, joints: Array, stoutness: float) -> None:
    across = joints[5] - joints[17]
    for knuckle, side in zip(joints[PALM[1:]], (0.18, 0.06, -0.06, -0.18), strict=True):
        heel = 0.12 * joints[9] + side * across
        relief.add(heel, knuckle * 0.98, (0.2 * stoutness, 0.14 * stoutness), flatten=0.6)
    relief.add(0.25 * joints[9] - 0.28 * across, joints[17] * 0.85, (0.2 * stoutness, 0.15 * stoutness))
    relief.add(joints[2], joints[5] * 0.75, (0.11, 0.13), flatten=0.6)  # the thumb's web
    relief.add(joints[1] * 0.6 + 0.12 * joints[9], joints[2], (0.22 * stoutness, 0.15 * stoutness), 0.8)
    relief.smooth(0.05)


def _add_digits(relief: _Relief, joints: Array, stoutness: float) -> None:
    digits = joints[1:].reshape(5, 4, 3)
    for index, (digit, radii) in enumerate(zip(digits, [_THUMB_RADII, *_FINGER_RADII], strict=True)):
        for bone in range(1 if index == 0 else 0, 3):  # the thumb's first bone is part of the palm
            relief.add(digit[bone], digit[bone + 1], (radii[bone] * stoutness, radii[bone + 1] * stoutness))


def _mark(relief: _Relief, marks: Array, points: Array) -> None:
    fixed_point = (relief.pixel(points) * 16).astype(np.int32)
    cv2.polylines(marks, [fixed_point], False, 255, 1, cv2.LINE_AA, shift=4)


def _palm_lines(relief: _Relief, joints: Array) -> Array:
    marks = np.zeros(relief.cover.shape, np.uint8)
    t = np.linspace(0, 1, 12)[:, None]
    axes = np.array([joints[5] - joints[17], joints[9]])
    for start, bend, end in np.array(_PALM_LINES) @ axes:
        _mark(relief, marks, (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end)
    return marks / np.float32(255)


def _creases(relief: _Relief, joints: Array) -> Array:
    marks = np.zeros(relief.cover.shape, np.uint8)
    for digit in joints[1:].reshape(5, 4, 3):
        bones = np.diff(digit, axis=0)
        for point, bone in zip([digit[0] + 0.35 * bones[0], digit[1], digit[2]], bones, strict=True):
            faces_camera = bone[2] < 0.6 * np.linalg.norm(bone[:2]) and bone[:2] @ bones[0, :2] > 0
            if faces_camera:
                across = 0.08 * np.array([-bone[1], bone[0], 0]) / np.linalg.norm(bone[:2])
                _mark(relief, marks, np.array([point - across, point + across]))
    return marks / np.float32(255)
