import pytest

from handcue.datasets import read_dataset
from handcue.errors import HandcueError
from handcue.ui.library import Library, NotFoundError


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "data")


def add(library, gesture, content, name="me_1.mp4"):
    with library.incoming(name) as video:
        video.write_bytes(content)
        return library.add_take(gesture, video)


def contents(library):
    return {name: [take.path.read_bytes() for take in takes] for name, takes in library.gestures().items()}


def as_train_reads_it(library):
    return [(clip.label, clip.clip.read_bytes()) for clip in read_dataset(library.folder)]


def test_looking_creates_nothing(library):
    assert library.gestures() == {}
    assert not library.folder.exists()


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "clip.mp4").touch()
    with pytest.raises(HandcueError, match="not a folder"):
        Library(tmp_path / "clip.mp4")


def test_a_gesture_without_takes_is_remembered_but_hidden_from_train(library):
    library.add_gesture("None")
    library.add_gesture(" wave ")
    add(library, "bow", b"a")
    assert list(Library(library.folder).gestures()) == ["wave", "bow", "none"]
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


def test_deleting_a_gesture_moves_only_its_takes(library):
    notes = add(library, "wave", b"a").path.with_name("notes.txt")
    notes.write_text("mine")
    receipt = library.delete_gesture("wave")
    assert contents(library) == {}
    assert notes.read_text() == "mine"
    library.restore(receipt)
    assert contents(library) == {"wave": [b"a"]}
