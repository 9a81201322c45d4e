import pytest

from handcue.demo import render_gesture


@pytest.fixture(scope="package")
def takes():
    """Six small rendered clips of each of three gestures, and their labels."""
    labels = ["left", "right", "up"] * 6
    return [render_gesture(name, seed, (160, 120), fps=15) for seed, name in enumerate(labels)], labels
