"""What holds for every command: no option is silently dropped, and no password is printed."""

from typing import Any, TextIO

from typer.core import TyperCommand, TyperOption

from handcue.redaction import redacted


class StrictCommand(TyperCommand):
    """Refuses a second value for an option that takes one, where Typer would use the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            takes_one = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if takes_one and given.count(option) > 1:
                ctx.fail(f"{option.opts[-1]} takes one value, and is given {given.count(option)} times.")
        return super().parse_args(ctx, args)


class RedactedStream:
    """Standard error. Usage errors and the libraries' logs repeat what the user typed."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        return self._stream.write(redacted(text))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
