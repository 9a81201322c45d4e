import pytest
from outputs.events import GESTURES

from handcue.outputs import load_outputs


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "outputs.toml").write_bytes(text.encode())
        return load_outputs(tmp_path / "outputs.toml", GESTURES)

    return load_text
