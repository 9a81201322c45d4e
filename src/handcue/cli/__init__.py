"""The command line. Commands import the library only when they run, which keeps --help quick."""

import logging
import os
import sys
from contextlib import redirect_stderr
from importlib import import_module

import typer

from handcue.cli.guards import RedactedStream, StrictCommand
from handcue.errors import HandcueError

COMMANDS: tuple[str, ...] = (
    "demo",
    "train",
    "predict",
    "watch",
    "serve",
    "evaluate",
    "keyframes",
    "track",
    "ui",
    "info",
)  # each is the function of that name in the module of that name

app = typer.Typer(
    description="Teach hand gestures from a few clips and recognise them in files and live.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for _name in COMMANDS:
    app.command(cls=StrictCommand)(getattr(import_module(f"handcue.cli.{_name}"), _name))


@app.callback()
def _group() -> None:
    pass


def main() -> None:
    # With these, Windows takes many seconds to open some cameras. It must be set before OpenCV loads.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    # A pipe on Windows has a legacy encoding, which may lack the letters of a gesture's name.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with redirect_stderr(RedactedStream(sys.stderr)):
            logging.basicConfig(format="%(message)s")
            app(prog_name="handcue")
    except HandcueError as error:
        sys.exit(f"error: {error}")
    except SystemExit as ending:
        # Typer ends quietly when the reader of a pipe has had enough, but calls that a failure.
        if not isinstance(ending.__context__, BrokenPipeError):
            raise
