"""handcue serve"""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from handcue.cli import options
from handcue.cli.running import ending_on_signals, print_event


def serve(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The cameras and their rules.")],
    as_json: options.AsJson = False,
    phases: options.Phases = False,
    check: Annotated[bool, typer.Option("--check", help="Only check the file and its models.")] = False,
) -> None:
    """Watch several cameras and run their rules, until stopped."""
    with ending_on_signals():
        from handcue.service import Service

        service = Service(file)
        if check:
            print(f"{file}: in order, for {', '.join(service.cameras)}")
            return
        with ending_on_signals(service.stop), closing(service.run()) as events:
            print(f"Watching {', '.join(service.cameras)}. Ctrl-C ends it.", file=sys.stderr)
            for event in events:
                print_event(event, as_json, phases, moves=False)
