"""handcue track"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.cli import options
from handcue.errors import HandcueError
from handcue.files import LANDMARK_FILE, MP4_FILE, FileKind, check_not_input, check_writable

if TYPE_CHECKING:
    from handcue.tracking import Track


def track(
    clip: Annotated[
        str, typer.Argument(help="A video, a photo, a folder of frames or a landmark recording.")
    ],
    tracker: Annotated[
        str | None, typer.Option(help="landmarks (the default) or superpixel (the default with --box).")
    ] = None,
    box: Annotated[
        str | None,
        typer.Option(metavar="X,Y,W,H", help="The hand in the first frame, for the superpixel tracker."),
    ] = None,
    fps: options.Fps = 30.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a frame.")] = False,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE.mp4", help="Draw the boxes, trail and state on the clip.")
    ] = None,
    landmarks: Annotated[
        Path | None, typer.Option(metavar="FILE.npz", help="Write the hands as a landmark recording.")
    ] = None,
    rotate: options.Rotate = 0,
    superpixels: Annotated[bool, typer.Option("--superpixels", help="Also draw the superpixels.")] = False,
    confidence_map: Annotated[
        bool, typer.Option("--confidence-map", help="Also draw the superpixels' confidence.")
    ] = False,
) -> None:
    """Follow the hands through a clip."""
    with_views = superpixels or confidence_map
    if with_views and video is None:
        raise HandcueError("--superpixels and --confidence-map draw on a video: add --video FILE.mp4")
    for target, kind in ((video, MP4_FILE), (landmarks, LANDMARK_FILE)):
        if target is not None:
            _check_target(target, kind, clip)
    from handcue.video.clip import viewed

    views: list = []
    turned = viewed(clip, rotate)
    if _choose_tracker(tracker, box is not None or with_views) == "superpixel":
        if landmarks is not None:
            raise HandcueError(
                "the superpixel tracker finds no landmarks: --landmarks needs --tracker landmarks"
            )
        start = None if box is None else options.four_numbers("--box", box)
        from handcue.tracking.superpixel import track_superpixels

        found = track_superpixels(turned, start, fps, views=views if with_views else None)
    else:
        from handcue.tracking.landmarks import track_landmarks

        found = track_landmarks(turned, fps)
    if landmarks is not None:
        from handcue.hands.recording import Landmarks

        Landmarks.from_tracks(found.times, found.hands, found.size).save(landmarks)
    if video is not None:
        from handcue.tracking.drawing import write_track_video

        write_track_video(video, turned, found, fps, views, superpixels, confidence_map)
    if as_json:
        _print_frames(found)
    else:
        _print_summary(clip, found)


def _choose_tracker(name: str | None, needs_superpixels: bool) -> str:
    if name not in (None, "landmarks", "superpixel"):
        raise HandcueError(f"unknown tracker {name!r}: choose from landmarks, superpixel")
    if name == "landmarks" and needs_superpixels:
        raise HandcueError("--box, --superpixels and --confidence-map need --tracker superpixel")
    return name or ("superpixel" if needs_superpixels else "landmarks")


def _check_target(target: Path, kind: FileKind, clip: str) -> None:
    """Refuse before the work, not after it."""
    check_not_input(target, clip, "the clip")
    if kind is LANDMARK_FILE and target.suffix.lower() not in kind.suffixes:
        raise HandcueError(f"{target}: a landmark recording's name ends in .npz, by which it is known")
    check_writable(target, kind)


def _print_frames(found: Track) -> None:
    import json

    for frame, time in enumerate(found.times):
        line = {
            "frame": frame,
            "time": round(float(time), 4),
            "boxes": found.boxes_at(frame).astype(float).round(1).tolist(),
            "state": found.states[frame],
            "confidence": round(float(found.confidence[frame]), 3),
        }
        if found.identities is not None:
            line["hands"] = [each for each in found.identities[frame].tolist() if each >= 0]
        print(json.dumps(line))


def _print_summary(clip: str, found: Track) -> None:
    frames = len(found.times)
    print(f"{clip}: a hand in {sum(len(found.boxes_at(i)) > 0 for i in range(frames))} of {frames} frames")
    for state, count in Counter(found.states).most_common():
        print(f"{count:7}  {state}")
