"""Running a program. No shell is involved: a gesture's name is an argument or a variable."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from handcue.errors import HandcueError
from handcue.outputs.settings import RuleSettings
from handcue.outputs.template import checked, fill, texts
from handcue.spotting.event import Event

_SHELL_SYNTAX = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>&1"}
# Programs that run the argument after -c or -e as code, and those that run all their arguments as code.
_INTERPRETER = re.compile(r"((ba|da|z|k|fi|a|c|tc)?sh|su|python[\d.]*|py|perl|ruby|node|osascript)(\.exe)?")
_REPARSER = re.compile(r"(cmd|powershell|pwsh|ssh)(\.exe)?|.*\.(bat|cmd)")
_STANDARD_ERROR = 2


class Command:
    def __init__(self, rule: RuleSettings) -> None:
        program, *arguments = _split(rule.command or "")
        found = shutil.which(os.path.expanduser(program))  # noqa: PTH111  (Path would drop a leading ./)
        if found is None:
            raise HandcueError(f"command {program!r} is not a program that can be found and run")
        self._words = [found, *(checked(argument) for argument in arguments)]
        if _runs_label_as_code(self._words):
            raise HandcueError("{label} would be run as code here; use the variable HANDCUE_LABEL instead")
        self._timeout = rule.timeout
        self.name = f"command {program}"
        self.destination: object = tuple(self._words)

    def run(self, event: Event, deadline: float) -> None:
        variables = {f"HANDCUE_{key.upper()}": text for key, text in texts(event).items()}
        with subprocess.Popen(
            [self._words[0], *(fill(word, event) for word in self._words[1:])],
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=_STANDARD_ERROR,  # standard output is kept for JSON
            start_new_session=True,  # so that a script can be ended together with what it started
        ) as process:
            try:
                status = process.wait(self._timeout)
            except subprocess.TimeoutExpired:
                if hasattr(os, "killpg"):
                    os.killpg(process.pid, signal.SIGKILL)
                else:
                    process.kill()
                raise HandcueError(f"stopped after its timeout of {self._timeout:g} s") from None
        if status:
            raise HandcueError(f"exit status {status}")


def _split(text: str | list[str]) -> list[str]:
    if isinstance(text, list):
        return text
    try:
        words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError:
        raise HandcueError("command has an unclosed quote or ends in a backslash") from None
    if not words:
        raise HandcueError("command is empty")
    if _SHELL_SYNTAX & set(words):
        raise HandcueError('command is not run by a shell; for pipes and the like write ["sh", "-c", "..."]')
    return words


def _runs_label_as_code(words: list[str]) -> bool:
    for place, word in enumerate(words):
        if "{label}" in word:
            before = [Path(earlier).name.lower() for earlier in words[:place]]
            is_script = any(map(_INTERPRETER.fullmatch, before)) and re.fullmatch(r"-[a-z]*[ce]", before[-1])
            if is_script or any(map(_REPARSER.fullmatch, before)):
                return True
    return False
