import av
import numpy as np

from handcue.video import read_frames


def test_a_title_that_is_not_utf8_does_not_matter(tmp_path):
    path = tmp_path / "old.avi"
    with av.open(path, "w") as container:
        container.metadata["title"] = "cafe-title"
        stream = container.add_stream("mpeg4", 30, width=64, height=48)
        for _ in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "rgb24")))
        container.mux(stream.encode(None))
    assert b"cafe-title" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(b"cafe-title", b"caf\xe9-title"))
    assert len(list(read_frames(path))) == 3
