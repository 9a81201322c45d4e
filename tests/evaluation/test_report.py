import base64
import io
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image
from support.hands import rendered, still
from typer.testing import CliRunner

from handcue import Recognizer, cli
from handcue.datasets import read_dataset
from handcue.demo import render_empty_room, render_gesture
from handcue.errors import ClipError
from handcue.evaluation import report
from handcue.evaluation.run import Evaluation, Trial
from handcue.evaluation.strip import key_frame_strip
from handcue.evaluation.threshold_chart import groups_of
from handcue.recognizer.model import Prediction
from handcue.recognizer.recipes import METHODS, make_recipe
from handcue.video import Excerpt, write_video

MARKUP = '<script>alert("&")</script>'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.addresses, self.links = [], "", [], []
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name == "src"]
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data

    def section(self, link):
        return re.search(f'<section id="{link.removeprefix("#")}".*?</section>', self.source, re.DOTALL)[0]


def pixels(webp):
    return np.asarray(Image.open(io.BytesIO(webp)).convert("RGB")).astype(int)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Two people do `left` and `up`, and the second one's labels are swapped."""
    folder = tmp_path_factory.mktemp("data")
    for seed, labels in enumerate([("left", "up"), ("up", "left")]):
        for shown, label in zip(("left", "up"), labels, strict=True):
            (folder / label).mkdir(exist_ok=True)
            write_video(folder / label / f"person{seed}_{shown}.mp4", render_gesture(shown, seed))
    return folder


@pytest.fixture(scope="module")
def staged(data):
    """An evaluation with chosen answers, and its clips."""
    clips = read_dataset(data)
    labels = [MARKUP, MARKUP, "up", "none"]
    examples = [replace(e, label=label) for e, label in zip(Recognizer().observe(clips), labels, strict=True)]

    def trial(index, best, familiarity):
        label = best if familiarity >= 0.5 else None
        return Trial(index, labels[index], Prediction(label, best, familiarity, familiarity, {}))

    trials = [trial(0, MARKUP, 0.95), trial(0, MARKUP, 0.4), trial(1, "up", 0.2), trial(1, "up", 0.6)]
    trials.append(trial(2, "up", 0.8))
    return Evaluation(
        "auto", "random", examples, trials, [trial(3, "up", 0.7)], {"path": 0.75, "pose": 0.25}, 2
    ), clips


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gets_a_strip_for_each_mistake(data, tmp_path, method):
    arguments = [
        "evaluate",
        data,
        "--method",
        method,
        "--protocol",
        "people",
        "--report",
        tmp_path / "r.html",
    ]
    printed = CliRunner().invoke(cli.app, list(map(str, arguments)), catch_exceptions=False).stdout
    accuracy = re.search(r"Accuracy: (\S+)%", printed)[1]
    page = Page(tmp_path / "r.html")
    assert f"{accuracy}%of tests" in page.text
    assert len(page.addresses) == round(4 * (1 - float(accuracy) / 100)) > 0
    for address in page.addresses:
        assert pixels(base64.b64decode(address.removeprefix("data:image/webp;base64,"))).shape == (
            120,
            808,
            3,
        )
    assert str(data) not in page.text


def test_the_figures_are_there_and_names_stay_text(staged, tmp_path):
    report.write_report(tmp_path / "r.html", [staged[0]], staged[1])
    page = Page(tmp_path / "r.html")
    assert not {"script", "link"} & set(page.tags)
    assert f"{MARKUP} taken for up" in page.text and "wrong in 2 of 2 tests · rejected in 1" in page.text
    assert "none taken for up" in page.text
    assert f"{MARKUP}450.0%100.0%" in page.text  # tests, recall and precision
    assert "path75.0%" in page.text
    assert len(page.addresses) == 2


def test_each_cell_links_to_its_own_clips(staged, tmp_path):
    report.write_report(tmp_path / "r.html", [staged[0]], staged[1])
    page, names = Page(tmp_path / "r.html"), [each.clip.name for each in staged[1]]
    cells = re.findall(r'<a href="(.*?)".*?>(\d+)</a>', page.section("matrix"))
    listed = [(count, [name for name in names if name in page.section(link)]) for link, count in cells]
    assert listed == [("2", names[:1]), ("2", names[1:2]), ("1", names[2:3])]
    assert all(link.startswith("#") and page.section(link) for link in page.links)


def test_mistakes_are_in_the_order_of_the_confidence_shown(staged, tmp_path):
    """A clip that is wrong once but surely comes before one that is always wrong but unsurely."""
    evaluation, clips = staged
    once = Trial(0, MARKUP, Prediction("up", "up", 0.9, 0.9, {}))
    report.write_report(tmp_path / "r.html", [replace(evaluation, trials=[*evaluation.trials, once])], clips)
    shown = re.findall(r"confidence (\d\.\d+)", Page(tmp_path / "r.html").section("mistakes"))
    assert shown == ["0.90", "0.70", "0.40"]


def test_unreadable_clips_are_listed_with_reasons_and_without_folders(staged, tmp_path):
    evaluation, clips = staged
    (tmp_path / "<i>torn.mp4").write_bytes(b"not video")
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames" / "1.png").write_bytes(b"not a picture")
    paths = [tmp_path / "<i>torn.mp4", tmp_path / "frames", Excerpt(tmp_path / "gone.mp4", 1, 2)]
    bad = [replace(clips[0], clip=path) for path in paths]
    errors = list(Recognizer(n_jobs=1).observe(bad))
    assert all(isinstance(error, ClipError) for error in errors)
    report.write_report(tmp_path / "r.html", [evaluation], [*clips, *bad], errors=errors)
    page = Page(tmp_path / "r.html")
    assert "3 more clips could not be read" in page.text
    assert "<i>torn.mp4 not a video file" in page.text
    assert "frames 1.png: damaged" in page.text
    assert "gone.mp4 [1-2 s] no such file" in page.text
    assert str(tmp_path) not in page.source


def test_the_command_lists_a_clip_that_it_could_not_read(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    (tmp_path / "data" / "up" / "person0_torn.mp4").write_bytes(b"not video")
    CliRunner().invoke(cli.app, ["evaluate", str(tmp_path / "data"), "--report", str(tmp_path / "r.html")])
    assert "person0_torn.mp4" in Page(tmp_path / "r.html").section("unreadable")


def test_a_higher_threshold_accepts_less(staged):
    accepted = {
        group.kind: group.accepted(np.array([0.1, 0.5, 0.9])).tolist() for group in groups_of(staged[0])
    }
    assert accepted == {"right": [1, 2 / 3, 1 / 3], "wrong": [1, 0.5, 0], "none": [1, 1, 0]}


def test_mistakes_beyond_the_limit_are_listed_without_pictures(staged, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_STRIPS", 1)
    report.write_report(tmp_path / "r.html", [staged[0]], staged[1])
    page = Page(tmp_path / "r.html")
    assert (page.tags.count("figure"), page.tags.count("img")) == (2, 1)


def test_a_clip_that_went_missing_costs_only_its_strip(staged, tmp_path):
    evaluation, clips = staged
    gone = tmp_path / "gone.mp4"
    examples = [*evaluation.examples[:3], replace(evaluation.examples[3], name=str(gone))]
    report.write_report(
        tmp_path / "r.html",
        [replace(evaluation, examples=examples)],
        [*clips[:3], replace(clips[3], clip=gone)],
    )
    page = Page(tmp_path / "r.html")
    assert "can no longer be read" in page.text and len(page.addresses) == 1


def trail_of(cell):
    """The columns in which the trail's yellow appears."""
    return np.flatnonzero(((cell[..., 0] > 200) & (cell[..., 1] > 170) & (cell[..., 2] < 110)).any(axis=0))


@pytest.mark.parametrize("mirror", [False, True])
def test_the_trail_grows_with_time_in_the_direction_shown(mirror):
    clip, recipe = render_gesture("right", seed=0), make_recipe("auto")
    strip = pixels(key_frame_strip(clip, recipe.observe(clip, 30), recipe, count=3, mirror=mirror))
    middle, last = trail_of(strip[:, 162:322]), trail_of(strip[:, 324:])
    assert np.ptp(last) > np.ptp(middle) + 5
    assert (last.mean() < middle.mean()) == mirror


def test_a_clip_without_a_hand_still_has_a_strip():
    clip, recipe = list(render_empty_room(0.1, seed=0, size=(120, 160))), make_recipe("auto")
    strip = pixels(key_frame_strip(clip, recipe.observe(clip, 30), recipe))
    assert strip.shape == (160, 5 * 122 - 2, 3)
    assert len(trail_of(strip)) == 0


def test_a_strip_of_a_tall_picture_is_cropped_to_the_hand():
    clip, recipe = rendered(still(180, 420, "victory"), seconds=0.5, size=(360, 640)), make_recipe("auto")
    cell = pixels(key_frame_strip(clip, recipe.observe(clip, 30), recipe, count=1))
    assert cell.shape == (120, 160, 3)
    rows = (cell[..., 0] > cell[..., 1] + 30).any(axis=1)  # skin, against a green wall
    assert rows.mean() > 0.7 and not rows[0]
