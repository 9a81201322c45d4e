"""Full and read-only disks, and replacing a file whole."""

import os
import stat
import sys

import pytest
from support.processes import entries, handcue, posix_only, run, unshared, without_privileges

from handcue import HandcueError, Recognizer, files
from handcue.files import MODEL_FILE, check_writable, write_atomically

pytestmark = [posix_only, pytest.mark.usefixtures("cache")]


@pytest.fixture(params=["nameless", "named"])
def either_way(request, monkeypatch):
    """Also take the path of systems that have no nameless files."""
    if request.param == "named":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)


def test_a_full_disk_keeps_the_old_model(data, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mounted = 'mount -t tmpfs -o size=32k none "$0" && cd "$0" && exec "$@"'
    script = 'echo old > my.handcue; HANDCUE_CACHE=cache "$@"; echo "exit $?"; cat my.handcue; find . -type f'
    on_small_disk = unshared("--map-root-user", "--mount", "sh", "-c", mounted, disk)
    done = run([*on_small_disk, "sh", "-c", script, "sh", *handcue("train", data, "-o", "my.handcue")])
    assert done.stderr == "error: my.handcue: cannot write it: No space left on device\n"
    assert done.stdout.splitlines() == ["exit 1", "old", "./my.handcue"]


def test_writes_that_fail_midway_leave_nothing(data, output, cache):
    limited = ["sh", "-c", 'ulimit -f 2; exec "$@"', "sh"]  # no file may grow beyond two blocks
    done = run(
        [*limited, *handcue("train", data, "-o", output)], env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert (done.returncode, done.stderr) == (1, f"error: {output}: cannot write it: File too large\n")
    assert output.read_bytes() == b"the old model"
    assert [*output.parent.iterdir(), *cache.iterdir()] == [output]


def test_a_read_only_cache_is_read_and_left_alone(data, clips, good_model, output, cache):
    Recognizer(n_jobs=1).fit(clips[2:], [clip.parent.name for clip in clips[2:]])
    before = entries(cache)
    cache.chmod(0o500)
    done = run([*without_privileges(), *handcue("train", data, "-o", output, "-j", 1)])
    cache.chmod(0o700)
    assert (done.returncode, done.stderr) == (0, "")
    assert output.read_bytes() == good_model
    assert entries(cache) == before


@pytest.mark.parametrize(
    "protected, cause", [("file", "it is read-only"), ("folder", "its folder is read-only")]
)
def test_a_protected_output_is_refused_before_any_work(protected, cause, data, output, cache):
    locked = output if protected == "file" else output.parent
    locked.chmod(0o500)
    done = run([*without_privileges(), *handcue("train", data, "-o", output)])
    locked.chmod(0o700)
    assert (done.returncode, done.stderr) == (1, f"error: {output}: cannot write it: {cause}\n")
    assert output.read_bytes() == b"the old model" and not cache.exists()


@pytest.mark.parametrize("command", ["train", "predict"])
def test_clips_out_of_reach_are_not_passed_over_or_called_missing(command, tmp_path, cache):
    (clip := tmp_path / "data/wave/a.mp4").parent.mkdir(parents=True)
    clip.touch()
    given = [tmp_path / "data", "-o", tmp_path / "model"] if command == "train" else [clip]
    (tmp_path / "data").chmod(0o400)  # it can be listed, but not entered
    done = run([*without_privileges(), *handcue(command, *given)])
    (tmp_path / "data").chmod(0o700)
    assert done.returncode and f"{given[0]}: cannot read it: Permission denied" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs nameless files")
def test_a_kill_in_the_middle_of_a_write_leaves_nothing(output):
    if (probe := files._open_nameless(output.parent)) is None:
        pytest.skip("this file system has no nameless files")
    probe.close()
    script = (
        "import os, sys; from handcue.files import write_atomically\n"
        "with write_atomically(sys.argv[1]) as file: file.write(bytes(10**5)); os.kill(os.getpid(), 9)"
    )
    assert run([sys.executable, "-c", script, output]).returncode == -9
    assert list(output.parent.iterdir()) == [output]
    assert output.read_bytes() == b"the old model"


def test_an_interrupted_write_leaves_nothing(output, either_way):
    with pytest.raises(KeyboardInterrupt), write_atomically(output) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert list(output.parent.iterdir()) == [output]
    assert output.read_bytes() == b"the old model"


def test_replacing_keeps_links_and_permissions(output, tmp_path, either_way):
    link = tmp_path / "current.handcue"
    link.symlink_to(output)
    output.chmod(0o600)
    with write_atomically(link) as file:
        file.write(b"new")
    assert link.is_symlink() and output.read_bytes() == b"new"
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize(
    "name, cause",
    [
        ("pipe", "not an ordinary file"),
        (".", "a folder"),
        ("no/model", "[Nn]o .*(folder|directory)"),
        ("x" * 300, "too long"),
    ],
    ids=["pipe", "folder", "no folder", "long name"],
)
def test_what_cannot_be_written_is_named(name, cause, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(HandcueError, match=f"cannot write it: .*{cause}"):
        check_writable(tmp_path / name, MODEL_FILE)
    with pytest.raises(HandcueError, match=f"cannot write it: .*{cause}"), write_atomically(tmp_path / name):
        pass
    assert [path.is_fifo() for path in tmp_path.iterdir()] == [True]
