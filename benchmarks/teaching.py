"""Teaching as people naturally do: repeats in one recording, idle ends, few takes, `none` and misfiled takes.

python -m benchmarks.teaching [--only TABLE...]

Recordings of repeats are joined from the shared takes, not filmed. It takes about ten minutes of CPU once the
sets are in the cache.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import clips_of, examples_of, percent, print_table
from benchmarks.joined import JoinedStream, observed
from benchmarks.joined_takes import GAPS, delayed, joined_takes, shows_it_once
from benchmarks.replay import AUTO, HOME, REPEATERS
from handcue import Event, Recognizer, Spotter, load
from handcue.cues.auto.repeats import find_repeats
from handcue.datasets import NONE
from handcue.detection.decoder import detect, gestures_in
from handcue.detection.thresholds import leeway
from handcue.evaluation.streams import events_in
from handcue.hands.observation import Observation
from handcue.recognizer.misfiled import misfiled_takes
from handcue.recognizer.model import Example, Model, describe
from handcue.recognizer.repeats import split_repeats
from handcue.threads import one_thread
from handcue.ui.live import LEAD_IN, LEAD_OUT
from handcue.ui.playback import at_steady_rate
from handcue.video import Clip, Excerpt, read_frames, write_video

Rows = Iterator[Sequence[object]]
REPEATS = 5
_EAGER = 0.7  # a sensitivity at which enough talk fires
# Gestures of smarthome that differ by a finger or by a direction. The others are unlike each other.
FAMILIES = (
    {f"num{n}" for n in range(1, 6)} | {"fan_on", "fan_off", "set_thermo"},
    {f"num{n}" for n in range(6, 10)} | {"num5"},
    {"fan_on", "fan_off", "fan_up", "fan_down"},
    {"light_on", "light_off", "fan_up", "fan_down", "num0"},
)


def of(name: str, labels: Sequence[str] = (), people: Sequence[str] = ()) -> list[Example]:
    return [
        each
        for each in examples_of(name)
        if (each.label in labels if labels else each.label != NONE) and (not people or each.person in people)
    ]


def fit(examples: Sequence[Example]) -> Model:
    return Model.fit(AUTO, split_repeats(examples))


def answers(model: Model, tests: Sequence[Example]) -> list[object]:
    return [each.label for each in model.predict([test.observation for test in tests])]


def own_takes(name: str) -> list[list[Example]]:
    """One person's takes of each gesture. airshapes has one take a person, so it gives five people's."""
    groups = defaultdict(list)
    for each in of(name):
        if name == "airshapes":
            groups[each.label, int(each.person[1:]) % 3].append(each)
        elif name == "shrec17":  # with one finger or the whole hand
            groups[each.label, each.person, each.name[-6]].append(each)
        elif name not in ("smarthome", "signs") or shows_it_once(each.observation):
            groups[each.label, each.person].append(each)
    return [takes for takes in groups.values() if len(takes) >= (2 if name == "signs" else 3)]


def five_of(takes: Sequence[Example]) -> list[Example]:
    return [takes[number % len(takes)] for number in range(REPEATS)]


def recording_of(name: str, takes: Sequence[Example], join: str, random: np.random.Generator) -> Observation:
    """`fade` joins the videos by cross-fades and observes them anew. The others join observations."""
    if join != "fade":
        return joined_takes([take.observation for take in takes], join, random)[0]
    clips = {str(each.clip): each for each in clips_of(name)}
    return observed(JoinedStream([clips[take.name] for take in takes]))


def counts() -> Rows:
    random = np.random.default_rng(0)
    for name in ("smarthome", "signs", "airshapes", "airdigits-easy", "shrec17"):
        groups = own_takes(name)
        groups = [five_of(groups[index]) for index in random.permutation(len(groups))[:60]]
        cells = []
        for join in (*GAPS, "fade"):
            tried = groups if join != "fade" else groups[:40] if name == "smarthome" else []
            right = [len(find_repeats(recording_of(name, each, join, random))) == REPEATS for each in tried]
            cells.append(percent(np.mean(right)) if right else "")
        yield name, len(groups), *cells


def singles() -> Rows:
    for name in ("smarthome", "signs", "airshapes", "airdigits-easy", "shrec17", "flicks", "closeups"):
        takes = [each for each in of(name) if name != "smarthome" or each.person not in REPEATERS]
        yield name, len(takes), sum(bool(find_repeats(take.observation)) for take in takes)


def f1_counts(model: Model, tests: Sequence[Example]) -> np.ndarray:
    """Twice the gestures found, and the gestures plus the events. Each clip is watched by itself."""
    assert model.detector
    seen = [[each.label for each in gestures_in(model.detector, test.observation)] for test in tests]
    found = sum(test.label in labels for test, labels in zip(tests, seen, strict=True))
    return np.array([2 * found, len(tests) + sum(map(len, seen))])


def repeats() -> Rows:
    """One person teaches, and the others are watched."""
    random = np.random.default_rng(0)
    for name, teachers in (("smarthome", ("s01", "s02", "s03")), ("airdigits-easy", ("s01",))):
        totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
        for person in teachers:
            groups = [five_of(each) for each in own_takes(name) if each[0].person == person]
            groups = [each for each in groups if name != "smarthome" or each[0].label in HOME]
            tests = [
                e for e in of(name, [g[0].label for g in groups]) if e.person not in (person, *REPEATERS)
            ]
            tests = tests[:: len(tests) // 100 or 1]
            totals["cut takes"] += f1_counts(fit([take for each in groups for take in each]), tests)
            for join in GAPS:
                joined = [replace(g[0], observation=recording_of(name, g, join, random)) for g in groups]
                totals[join] += f1_counts(fit(joined), tests)
        yield name, *(f"{part / whole:.3f}" for part, whole in totals.values())


def with_idle_ends(example: Example, seconds: float, hand_rests: bool) -> Example:
    """The picture is empty for so long on either side, or it keeps still with the hand where it was."""
    seen = delayed(example.observation, seconds)
    hands, ticks = [], np.arange(1, 10 * seconds) / 10
    for hand in seen.hands:
        before = hand.start - ticks[::-1] if hand_rests and hand.start < seen.start + 0.2 else ticks[:0]
        after = hand.end + ticks if hand_rests and hand.end > seen.end - 0.2 else ticks[:0]
        rows = np.clip(np.arange(-len(before), len(hand.times) + len(after)), 0, len(hand.times) - 1)
        times = np.r_[before, hand.times, after]
        hands.append(replace(hand, times=times, points=hand.points[rows], presence=hand.presence[rows]))
    return replace(example, observation=Observation(0, seen.end + seconds, tuple(hands), seen.scene))


def idle() -> Rows:
    for name, people in (("smarthome", ("s01", "s02")), ("airdigits-easy", ("s01", "s02"))):
        tests = of(name, people=people)
        model = fit([each for each in of(name) if each.person not in people])
        plain = answers(model, tests)
        padded = (answers(model, [with_idle_ends(t, 10, rests) for t in tests]) for rests in (False, True))
        yield name, len(tests), *(sum(a != b for a, b in zip(plain, each, strict=True)) for each in padded)


def uneven() -> Rows:
    """One take is taught beside all of another gesture's, and three of its gesture's others are tested."""
    for rare, common in (("num5", "num2"), ("fan_up", "fan_down")):
        takes, others, right = of("smarthome", [rare]), of("smarthome", [common]), np.zeros(2, int)
        random = np.random.default_rng(0)
        for _ in range(10):
            take, *tests = (takes[index] for index in random.permutation(len(takes))[:4])
            for column, beside in enumerate(([others[random.integers(len(others))]], others)):
                predictions = fit([take, *beside]).predict([test.observation for test in tests])
                right[column] += sum(each.label == rare for each in predictions)
        yield rare, f"{common} ({len(others)})", *right


def lone() -> Rows:
    """Three takes by three people. The other people make the gesture, and gestures unlike it."""
    random, accepted, watched, refused = np.random.default_rng(0), [], [], []
    for label in sorted({str(each.label) for each in of("smarthome")}):
        takes = of("smarthome", [label])
        people = random.permutation(sorted({take.person for take in takes}))[:3]
        model = fit([next(take for take in takes if take.person == person) for person in people])
        alike = {label}.union(*(family for family in FAMILIES if label in family))
        own = [take for take in takes if take.person not in people]
        watched += [f1_counts(model, [take])[0] > 0 for take in own]
        unlike = [each for each in of("smarthome") if each.label not in alike and each.person not in people]
        accepted += [each == label for each in answers(model, own)]
        refused += [each is None for each in answers(model, unlike[random.integers(3) :: 3])]
    yield (
        len(accepted),
        percent(np.mean(accepted)),
        percent(np.mean(watched)),
        len(refused),
        percent(np.mean(refused)),
    )


def none() -> Rows:
    """Six gestures are taught by three people, and the other people's clips of all gestures are tested."""
    taught, teachers = ("fan_on", "fan_up", "light_on", "num2", "num5", "num7"), ("s01", "s03", "s05")
    takes = of("smarthome", taught, teachers)
    tests = [each for each in of("smarthome") if each.person not in teachers]
    untaught = [replace(e, label=NONE) for e in of("smarthome", people=teachers) if e.label not in taught]
    for title, nones in (
        ("Nothing", []),
        ("Three varied clips", untaught[:: len(untaught) // 3][:3]),
        ("Every other gesture", untaught[::3]),
        ("Two minutes of talk", examples_of("everyday")[::8]),
    ):
        pairs = list(zip(tests, answers(fit([*takes, *nones]), tests), strict=True))
        own = [answer == test.label for test, answer in pairs if test.label in taught]
        others = [answer is not None for test, answer in pairs if test.label not in taught]
        yield title, f"{sum(others)} of {len(others)}", f"{sum(own)} of {len(own)}"


def refires(recognizer: Recognizer, clip: Clip, skipped: int) -> list[Event]:
    """The events of a video that starts a few frames late, so that it is not tracked exactly as before."""
    spotter = Spotter(recognizer, sensitivity=_EAGER, live=False)
    frames = islice(read_frames(clip), skipped, None)
    return [event for frame in frames for event in spotter.push(frame, frame.time)] + spotter.flush()


def rejected() -> Rows:
    """Eight videos of talk fire, and each event is cut out and taught as `none`, as the page does."""
    taught, tests = of("smarthome", HOME, ("s01", "s02", "s03")), of("smarthome", HOME, ("s05", "s09"))
    for title, recognizer, real in (
        ("Ten of smarthome", Recognizer().fit_examples(taught), tests),
        ("Built-in gestures", load(), of("flicks", ("left", "right", "up", "down"))),
    ):
        detectors, before = recognizer.model.detectors(False, False), recognizer.model
        talk = (e.name for e in examples_of("everyday") if detect(detectors, e.observation, leeway(_EAGER)))
        fired = ((clip, refires(recognizer, clip, 0)) for clip in talk)
        videos = dict(islice((pair for pair in fired if pair[1]), 8))
        with TemporaryDirectory() as folder:
            cuts = [
                Excerpt(v, max(e.start - LEAD_IN, 0), e.fired + LEAD_OUT) for v in videos for e in videos[v]
            ]
            nones = [Path(folder, f"{number}.mp4") for number in range(len(cuts))]
            for path, cut in zip(nones, cuts, strict=True):
                write_video(path, at_steady_rate(read_frames(cut)))
            recognizer.set_params(cache=False, n_jobs=1).partial_fit(nones, [NONE] * len(nones))
        again = [sum(bool(refires(recognizer, clip, skipped)) for clip in videos) for skipped in (0, 1)]
        real_ones = [test.observation for test in real]
        right = [
            sum(
                answer.label == test.label for answer, test in zip(each.predict(real_ones), real, strict=True)
            )
            for each in (before, recognizer.model)
        ]
        marked = sum(len(model.lookalikes) for model in recognizer.model.taught)
        yield title, len(videos), len(nones), marked, *again, f"{right[0]}, then {right[1]} of {len(real)}"


def mistaken() -> Rows:
    """Two takes of each gesture are taught, and the event of a third is wrongly declared no gesture."""
    for name, labels, people in (
        ("smarthome", HOME, ["s01"]),
        ("smarthome", HOME, ["s03"]),
        ("flicks", (), []),
    ):
        own = of(name, labels, people)
        groups = [[each for each in own if each.label == label] for label in sorted({e.label for e in own})]
        takes, others = [e for each in groups for e in each[:2]], [e for each in groups for e in each[2:]]
        before = fit(takes)
        assert before.detector
        presses = [
            Example(each[2].observation.focused(event.start - LEAD_IN, event.fired + LEAD_OUT, 0), NONE)
            for each in groups
            if len(each) > 2
            for event in events_in(before.detector, each[2].observation)[:1]
        ]
        after = fit(takes + presses)
        fired = [
            " then ".join(str(f1_counts(model, tests)[0] // 2) for model in (before, after))
            + f" of {len(tests)}"
            for tests in (takes, others)
        ]
        yield f"{name} {' '.join(people)}", len(presses), len({e.example for e in after.lookalikes}), *fired


def misfiled() -> Rows:
    """A person's three takes of each of two gestures, or of five, with one under the wrong name."""
    random = np.random.default_rng(0)
    for name, gestures in (("smarthome", 2), ("smarthome", 5), ("airdigits-easy", 2), ("shrec17", 2)):
        groups, sets = own_takes(name), []
        while len(sets) < 200:
            person = groups[random.integers(len(groups))][0].person
            own = list({each[0].label: each[:3] for each in groups if each[0].person == person}.values())
            if len(own) >= gestures:
                takes = [take for index in random.permutation(len(own))[:gestures] for take in own[index]]
                wrong, given = int(random.integers(3)), np.repeat(np.arange(gestures), 3)
                measured = [AUTO.measure(take.observation) for take in takes]
                described = describe(AUTO, [{}] * len(AUTO.cues()), measured)
                clean = misfiled_takes(AUTO, described, given)
                given[wrong] = 1
                marked = misfiled_takes(AUTO, described, given)
                sets.append((wrong in marked, bool(marked.keys() - {wrong}), bool(clean)))
        yield name, 3 * gestures, *map(percent, np.mean(sets, axis=0))


TABLES: dict[str, tuple[list[str], Callable[[], Rows]]] = {
    "counts": (["Five repeats, counted right, %", "Recordings", *GAPS, "fade"], counts),
    "singles": (["Single takes", "Takes", "Split"], singles),
    "repeats": (["F1, taught from", "cut takes", *GAPS], repeats),
    "idle": (["Idle ends", "Clips", "Changed by an empty picture", "By a resting hand"], idle),
    "uneven": (["One take of", "Beside", "Of 30 beside one", "Beside all"], uneven),
    "lone": (["Its clips", "Accepted, %", "Fire in `watch`, %", "Unlike clips", "Refused, %"], lone),
    "none": (["In `none`", "Untaught clips accepted", "Taught clips right"], none),
    "rejected": (
        ["Model", "Videos", "Presses", "Really taught", "Fire again", "A frame later", "Real gestures right"],
        rejected,
    ),
    "mistaken": (["Set", "Presses", "Said to be taught", "Taught takes that fire", "Other takes"], mistaken),
    "misfiled": (["Set", "Takes", "Misfiled marked, %", "A correct one too", "With none misfiled"], misfiled),
}


@one_thread()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    for table in parser.parse_args().only:
        header, rows = TABLES[table]
        print_table(header, rows())


if __name__ == "__main__":
    main()
