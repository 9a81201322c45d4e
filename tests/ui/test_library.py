from functools import partial

import pytest

from handcue.datasets import read_dataset
from handcue.errors import HandcueError
from handcue.ui.library import Library, NotFoundError


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "data")


def add(library, gesture, content, name="me_1.mp4", gesture_id=None):
    with library.incoming(name) as video:
        video.write_bytes(content)
        return library.add_take(gesture, video, gesture_id)


def contents(library):
    return {each.name: [take.path.read_bytes() for take in each.takes] for each in library.survey()}


def as_train_reads_it(library):
    return [(clip.label, clip.clip.read_bytes()) for clip in read_dataset(library.folder)]


def test_looking_creates_nothing(library):
    assert library.survey() == []
    assert not library.folder.exists()


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "clip.mp4").touch()
    with pytest.raises(HandcueError, match="not a folder"):
        Library(tmp_path / "clip.mp4")


def test_a_gesture_without_takes_is_remembered_but_hidden_from_train(library):
    library.add_gesture("None")
    library.add_gesture(" wave ")
    add(library, "bow", b"a")
    assert [each.name for each in Library(library.folder).survey()] == ["wave", "bow", "none"]
    assert as_train_reads_it(library) == [("bow", b"a")]
    assert [take.clip for take in library.takes()] == read_dataset(library.folder)


@pytest.mark.parametrize(
    "name",
    ["", "  ", ".", "..", "../up", "a/b", "a\\b", "/top", ".handcue", "a\0b", "a\nb", "__MACOSX", "x" * 61],
)
def test_a_name_that_is_no_plain_folder_is_refused(library, tmp_path, name):
    add(library, "wave", b"a")
    for change in (
        library.add_gesture,
        lambda to: library.rename_gesture("wave", to),
        lambda to: add(library, to, b"b"),
    ):
        with pytest.raises(HandcueError):
            change(name)
    assert contents(library) == {"wave": [b"a"]}
    assert list(tmp_path.iterdir()) == [library.folder]


@pytest.mark.parametrize("name", ["next slide", "👋", "größer", "50% & more", "-m", "$(true)"])
def test_an_unusual_name_comes_back_as_typed(library, name):
    add(library, name, b"a")
    assert as_train_reads_it(library) == [(name, b"a")]


def test_case_does_not_tell_gestures_apart(library):
    add(library, "wave", b"a")
    add(library, "WAVE", b"b")
    with pytest.raises(HandcueError, match="already a gesture called wave"):
        library.add_gesture("Wave")
    library.rename_gesture("wave", "Wave")
    assert contents(library) == {"Wave": [b"a", b"b"]}


def test_a_file_name_stays_in_its_gesture(library):
    assert add(library, "wave", b"a", "../../ann_1.MP4").path == library.folder / "wave" / "ann_1.mp4"
    assert add(library, "wave", b"b", ".hidden.mp4").path.name == "hidden.mp4"
    with pytest.raises(HandcueError, match="not a video"):
        add(library, "wave", b"c", "notes.txt")


def test_every_kind_of_clip_that_train_reads_is_a_take(library):
    for name in ("ann_1.mp4", "bob_1.JPG", "cy_1.npz"):
        add(library, "wave", name.encode(), name)
    (library.folder / "wave" / "di_1").mkdir()
    (library.folder / "wave" / "di_1" / "1.png").touch()
    (library.folder / "wave" / "notes.txt").touch()
    assert [take.clip.person for take in library.takes()] == ["ann", "bob", "cy", "di"]
    assert [take.clip for take in library.takes()] == read_dataset(library.folder)


def test_a_take_never_replaces_another_and_a_repeat_is_kept_once(library):
    first = add(library, "wave", b"a")
    add(library, "wave", b"b")
    assert add(library, "wave", b"a") == first
    assert contents(library) == {"wave": [b"a", b"b"]}


def test_renaming_onto_another_gesture_is_refused(library):
    add(library, "wave", b"a")
    add(library, "bow", b"b")
    with pytest.raises(HandcueError, match="already"):
        library.rename_gesture("wave", "bow")
    assert contents(library) == {"bow": [b"b"], "wave": [b"a"]}


def test_undo_survives_a_rename_a_namesake_and_a_restart(library):
    add(library, "bow", b"a")
    take = add(library, "wave", b"b")
    (take.path.parent / ".DS_Store").touch()
    receipt = library.delete_take(take.id)
    assert contents(library) == {"bow": [b"a"], "wave": []}
    assert as_train_reads_it(library) == [("bow", b"a")]

    library.rename_gesture("wave", "hello")
    add(library, "hello", b"c")
    Library(library.folder).restore(receipt)
    assert contents(library) == {"bow": [b"a"], "hello": [b"c", b"b"]}
    for unknown in (receipt, "..", ""):
        with pytest.raises(NotFoundError):
            library.restore(unknown)


@pytest.mark.parametrize("way", ["delete the gesture", "delete its last take", "move its last take"])
def test_a_note_neither_stops_train_nor_is_lost(library, way):
    add(library, "bow", b"b")
    take = add(library, "wave", b"a")
    notes = take.path.with_name("notes.txt")
    notes.write_text("mine")
    if way == "move its last take":
        undo = partial(library.move_take, library.move_take(take.id, "bow").id, "wave")
    else:
        receipt = library.delete_take(take.id) if "take" in way else library.delete_gesture("wave")
        undo = partial(library.restore, receipt)
    assert {label for label, _ in as_train_reads_it(library)} == {"bow"}
    undo()
    assert contents(library) == {"bow": [b"b"], "wave": [b"a"]}
    assert notes.read_text() == "mine"


def test_a_note_follows_its_gesture_through_a_rename(library):
    take = add(library, "wave", b"a")
    take.path.with_name("notes.txt").write_text("mine")
    library.delete_take(take.id)
    library.rename_gesture("wave", "hello")
    assert add(library, "hello", b"b").path.with_name("notes.txt").read_text() == "mine"


@pytest.mark.parametrize("made_by", ["the page", "another program"])
@pytest.mark.parametrize("usurper", ["renamed", "added"])
def test_undo_keeps_a_gesture_apart_from_one_that_took_its_name(library, made_by, usurper):
    for name in "AB":
        if made_by == "the page":
            add(library, name, name.encode())
        else:
            (library.folder / name).mkdir(parents=True)
            (library.folder / name / "1.mp4").write_text(name)
    one_take = library.delete_take(add(library, "A", b"more").id)
    whole = library.delete_gesture("A")
    if usurper == "renamed":
        library.rename_gesture("B", "A")
    else:
        library.delete_gesture("B")
        add(library, "a", b"B")
        library.rename_gesture("a", "A")
    assert [library.restore(receipt) for receipt in (whole, one_take)] == ["A 2", "A 2"]
    assert {name: set(takes) for name, takes in contents(library).items()} == {
        "A": {b"B"},
        "A 2": {b"A", b"more"},
    }


def test_there_is_only_ever_one_none(library):
    add(library, "none", b"a")
    receipt = library.delete_gesture("none")
    add(library, "none", b"b")
    library.restore(receipt)
    assert contents(library) == {"none": [b"b", b"a"]}


def test_a_late_take_finds_its_gesture_under_a_new_name(library):
    add(library, "wave", b"a")
    (wave,) = library.survey()
    library.rename_gesture("wave", "hello")
    library.add_gesture("wave")
    add(library, "wave", b"b", gesture_id=wave.id)
    assert contents(library) == {"hello": [b"a", b"b"], "wave": []}
    assert library.take(wave.takes[0].id).gesture == "hello"


def test_a_moved_take_replaces_nothing(library):
    add(library, "bow", b"a")
    library.move_take(add(library, "wave", b"b").id, "bow")
    assert contents(library) == {"bow": [b"a", b"b"], "wave": []}


def test_a_folder_from_before_gestures_had_identifiers_opens_whole(library):
    files = {
        "bow/me_1.mp4": "a",
        "wave/me_1.mp4": "b",
        ".handcue/gestures.json": '["wave", "unused", "bow"]',
        ".handcue/trash/00ff/wave/me_2.mp4": "c",
        ".handcue/trash/11ff/gone/me_1.mp4": "d",
    }
    for name, text in files.items():
        (library.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (library.folder / name).write_text(text)
    assert list(contents(library).items()) == [("wave", [b"b"]), ("unused", []), ("bow", [b"a"])]
    library.rename_gesture("wave", "hello")
    assert [library.restore(receipt) for receipt in ("00ff", "11ff")] == ["hello", "gone"]
    assert contents(library) == {"hello": [b"b", b"c"], "unused": [], "bow": [b"a"], "gone": [b"d"]}


@pytest.mark.parametrize("damage", ["", "7", "[7]", '{"wave": "../up"}', '{"../up": 1}'])
def test_a_damaged_roster_costs_no_take(library, damage):
    add(library, "wave", b"a")
    (library.folder / ".handcue" / "gestures.json").write_text(damage)
    library.restore(library.delete_gesture("wave"))
    assert contents(library) == {"wave": [b"a"]}
