"""handcue track"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from handcue.errors import HandcueError
from handcue.files import MP4_FILE, check_writable

if TYPE_CHECKING:
    from handcue.tracking import Track


def track(
    clip: Annotated[str, typer.Argument(help="A video file or a folder of frames.")],
    tracker: Annotated[
        str | None, typer.Option(help="landmarks (the default) or superpixel (the default with --box).")
    ] = None,
    box: Annotated[
        str | None,
        typer.Option(metavar="X,Y,W,H", help="The hand in the first frame, for the superpixel tracker."),
    ] = None,
    fps: Annotated[float, typer.Option(help="The rate of a folder of frames.")] = 30.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a frame.")] = False,
    video: Annotated[
        Path | None, typer.Option(metavar="FILE.mp4", help="Draw the boxes, trail and state on the clip.")
    ] = None,
    superpixels: Annotated[bool, typer.Option("--superpixels", help="Also draw the superpixels.")] = False,
    confidence_map: Annotated[
        bool, typer.Option("--confidence-map", help="Also draw the superpixels' confidence.")
    ] = False,
) -> None:
    """Follow the hands through a clip."""
    with_views = superpixels or confidence_map
    if with_views and video is None:
        raise HandcueError("--superpixels and --confidence-map draw on a video: add --video FILE.mp4")
    if video is not None:
        _check_target(video, clip)
    views: list = []
    if _choose_tracker(tracker, box is not None or with_views) == "superpixel":
        start = None if box is None else _parse_box(box)
        from handcue.tracking.superpixel import track_superpixels

        found = track_superpixels(clip, start, fps, views=views if with_views else None)
    else:
        from handcue.tracking.landmarks import track_landmarks

        found = track_landmarks(clip, fps)
    if video is not None:
        from handcue.tracking.drawing import write_track_video

        write_track_video(video, clip, found, fps, views, superpixels, confidence_map)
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


def _parse_box(text: str) -> list[float]:
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        raise HandcueError(f"--box needs four numbers, X,Y,W,H, not {text!r}") from None
    return [x, y, width, height]


def _check_target(video: Path, clip: str) -> None:
    """Refuse before the work, not after it."""
    if video.resolve() == Path(clip).resolve():
        raise HandcueError(f"{video}: --video would overwrite the clip itself")
    check_writable(video, MP4_FILE)


def _print_frames(found: "Track") -> None:
    import json

    for frame, time in enumerate(found.times):
        line = {
            "frame": frame,
            "time": round(float(time), 4),
            "boxes": found.boxes_at(frame).astype(float).round(1).tolist(),
            "state": found.states[frame],
            "confidence": round(float(found.confidence[frame]), 3),
        }
        print(json.dumps(line))


def _print_summary(clip: str, found: "Track") -> None:
    frames = len(found.times)
    print(f"{clip}: a hand in {sum(len(found.boxes_at(i)) > 0 for i in range(frames))} of {frames} frames")
    for state, count in Counter(found.states).most_common():
        print(f"{count:7}  {state}")
