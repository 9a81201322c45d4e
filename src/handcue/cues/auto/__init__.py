"""The cues of the default method. Each measures a `Timeline`."""

from handcue.cues.auto import change, path, scene, shape
from handcue.cues.auto.cue import TimelineCue

# Each cue with its weight before any evidence, which is all there is with one clip a gesture.
HAND_CUES: dict[TimelineCue, float] = {
    shape.Fingers(): 1.3,
    shape.Pose(): 1.2,
    shape.PoseChange(): 0.7,
    shape.Facing(): 1,
    path.Path(): 0.6,
    path.Directions(): 0.5,
    path.Amount(): 1,
    path.Circling(): 1.2,
    change.Change(): 0.2,
    change.Tendency(): 0.1,
}
SCENE_CUES: dict[TimelineCue, float] = {scene.Flow(): 1.2, scene.LocalFlow(): 1.2, scene.Appearance(): 2.0}
