"""Generated landmark takes, for tests in which pixels are not the point."""

from support.hands import Hand, generated, still, swipe

from handcue.hands.skeleton import POSES

_SWIPES = {"left": (480, 200), "right": (200, 480)}


def take(name, seed=0):
    """A swipe, or a held pose. The seed moves the hand and changes its size and its jitter."""
    shift, palm = 9 * (seed % 5), 42 + 2 * (seed % 4)
    if name in POSES:
        hand = still(300 + shift, 200 - shift, name, palm=palm)
    elif name in _SWIPES:
        hand = swipe(*(x + shift for x in _SWIPES[name]), y=170 + shift, palm=palm)
    else:
        ys = {"up": (290, 100), "down": (100, 290)}[name]
        hand = Hand(((0.7, 300 + shift, ys[0]), (1.2, 300 + shift, ys[1])), palm=palm)
    return generated(hand, seconds=2, seed=seed)


def takes(*names, count=2):
    """Clips and their labels."""
    return [take(name, seed) for name in names for seed in range(count)], sorted(
        names * count, key=names.index
    )


def swipes(count, rest=0.6, back=0.9, first=0.6):
    """`count` swipes to the left in one recording. In between, the hand rests, goes back and rests."""
    period = 0.5 + back + 2 * rest
    starts = [first + period * number for number in range(count)]
    stops = [
        stop
        for at in starts
        for stop in ((at - rest, 480), (at, 480), (at + 0.5, 200), (at + 0.5 + rest, 200))
    ]
    return generated(Hand(tuple((time, x, 190) for time, x in stops)), seconds=starts[-1] + 1.2), starts


def in_turn(*names, each=2.0, gap=1.0):
    """Swipes or poses, with the hand out of view in between, and their rows of (label, start, end)."""
    hands, rows = [], []
    for number, name in enumerate(names):
        at = gap + number * (each + gap)
        shown = {"since": at, "until": at + each}
        is_pose = name in POSES
        hands.append(
            still(300, 200, name, **shown) if is_pose else swipe(*_SWIPES[name], at=at + 0.7, **shown)
        )
        rows.append((name, at, at + each) if is_pose else (name, at + 0.65, at + 1.25))
    return generated(*hands, seconds=gap + len(names) * (each + gap)), rows


def save_takes(folder, *names, count=2):
    for name in names:
        (folder / name).mkdir(parents=True)
        for seed in range(count):
            take(name, seed).save(folder / name / f"p{seed}_{name}.npz")
    return folder
