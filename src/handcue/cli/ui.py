"""handcue ui"""

from pathlib import Path
from typing import Annotated

import typer


def ui(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where takes are kept: a subfolder per gesture.")
    ] = Path("gestures"),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="0 takes a free one. [default: 8377, or a free one]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a desktop's terminal.")] = True,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Any but loopback needs --certificate.")
    ] = "127.0.0.1",
    certificate: Annotated[Path | None, typer.Option(metavar="FILE.pem", help="Serve HTTPS.")] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE.pem", help="The certificate's key, if in a file of its own.")
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="HANDCUE_TOKEN", help="The secret that opens the page. [default: random, off loopback]"
        ),
    ] = None,
    outputs: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Run these rules on what the page's camera sees.")
    ] = None,
) -> None:
    """Record, teach and try gestures in a local web page."""
    import sys
    import threading
    import webbrowser

    from handcue.cli.running import ending_on_signals
    from handcue.errors import import_extra

    for module in ("fastapi", "uvicorn", "websockets"):
        import_extra(module, "ui")
    from handcue.ui.server import Server

    server = Server(folder, host, port, token, certificate, key, outputs)
    print(f"Open {server.url}", flush=True)
    print(f"Takes are kept in {folder}. Ctrl-C stops the server.", file=sys.stderr)
    if browser and _at_a_desktop():
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with ending_on_signals():
        server.run()


def _at_a_desktop() -> bool:
    """Without a display, `webbrowser` would start a text browser in this terminal."""
    import os
    import sys

    display = sys.platform != "linux" or bool(os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"})
    return display and sys.stdout.isatty()
