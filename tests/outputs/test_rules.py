"""A wrong outputs file is refused as a whole, before anything runs."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handcue.errors import HandcueError
from handcue.outputs import load_outputs
from handcue.outputs.rules import read_settings

RULE = '[[on]]\ngesture = "left"\n'
HOOK = 'webhook = "http://127.0.0.1/hook"\n'
BROKER = '[mqtt]\nurl = "mqtt://127.0.0.1"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no outputs"),
        (RULE + "key = left", "line 3"),
        (RULE + 'command = "C:\\Users\\me\\a.exe"', "line 3.*single quotes"),
        ("[left]\nkey = 'a'", "unknown setting 'left'; choose from 'on', 'mqtt'"),
        ("on = [1]", "rule 1: must be a table"),
        (RULE + HOOK + RULE + "comand = 'x'", "rule 2: unknown setting 'comand'; did you mean 'command'"),
        ("[[on]]\ngesture = 'Left'\n" + HOOK, "no gesture 'Left'; did you mean 'left'"),
        ("[[on]]\ngesture = ['up', 'wave']\n" + HOOK, "no gesture 'wave'"),
        ("[[on]]\n" + HOOK, "gesture is missing"),
        (RULE, "does nothing"),
        (RULE + "command = 'no-such-program'", "'no-such-program' is not a program"),
        (RULE + "command = 'echo a > b'", "not run by a shell"),
        (RULE + "command = 'echo \"a'", "unclosed quote"),
        (RULE + "command = ['sh', '-c', 'echo {label}']", "HANDCUE_LABEL"),
        (RULE + "command = ['env', 'bash', '-lc', 'echo {label}']", "HANDCUE_LABEL"),
        (RULE + "command = 'echo {gesture}'", "unknown field {gesture}"),
        (RULE + "command = 'echo'\npayload = 'x'", "payload applies only to"),
        (RULE + HOOK + "timeout = '5'", "timeout must be a number"),
        (RULE + HOOK + "timeout = nan", "timeout must be a finite number"),
        (RULE + HOOK + "timeout = 0", "timeout must be above 0"),
        (RULE + HOOK + RULE + HOOK + "cooldown = -1", "rule 2: cooldown must be at least 0"),
        (RULE + HOOK + "min_confidence = 80", "min_confidence must be at most 1"),
        (RULE + HOOK + "side = 'both'", "side must be 'left' or 'right'"),
        (RULE + HOOK + "when = 'held'", "applies only to key and mouse"),
        (RULE + HOOK + "every = 1", "every applies only to"),
        (RULE + HOOK + "control = 'gap'", "only one of"),
        (RULE + HOOK + "camera = 'hall'", "only in handcue serve"),
        (RULE + "webhook = ['sesame']", "webhook must be text"),
        (RULE + HOOK + "headers = 'Token: sesame'", "headers must be a table"),
        ("[[on]]\ncontrol = 'slider'\n" + HOOK, "control must be 'drag_x'"),
        ("[[on]]\ncontrol = 'gap'\nkey = 'a'", "use increase and decrease"),
        ("[[on]]\ncontrol = 'gap'\nmouse = 'move'", 'needs control = "pointer"'),
        ("[[on]]\ncontrol = 'gap'\nrange = [0, 'a']\n" + HOOK, "range must be two numbers"),
        ("[[camera]]\nname = 'a'\nsource = 'rtsp://me:sesame@127.0.0.1'", "run it with handcue serve"),
        (RULE + HOOK + "method = 'SEND'", "method must be"),
        (RULE + HOOK + 'headers = { Token = "sesame\\n" }', "header 'Token'"),
        (RULE + "webhook = 'me:sesame@127.0.0.1'", "must be a URL"),
        (RULE + "webhook = 'http://me:sesame/1@127.0.0.1'", "must be a URL"),
        (RULE + "webhook = 'http://me:123/sesame@127.0.0.1'", "must be a URL"),
        (RULE + "webhook = 'http://{label}/a'", "must be a URL"),
        (RULE + "publish = 'lamp'", r"needs an \[mqtt\]"),
        (BROKER + RULE + "publish = 'lamp/#'", "wildcards"),
        (BROKER + "discovery = 'no'", "true or false"),
    ],
)
def test_wrong_files(load, text, cause):
    with pytest.raises(HandcueError, match=f"outputs.toml.*{cause}") as caught:
        load(text)
    assert "sesame" not in str(caught.value) and "\n" not in str(caught.value)


def test_a_missing_file(tmp_path):
    with pytest.raises(HandcueError, match=r"gone\.toml: cannot read it"):
        load_outputs(tmp_path / "gone.toml", ["left"])


NAMES = [
    "gesture",
    "command",
    "webhook",
    "publish",
    "payload",
    "headers",
    "method",
    "timeout",
    "url",
    "topic",
    *["control", "state", "when", "every", "hold", "range", "step", "side", "camera", "qos"],
]
VALUES = ["''", "'*'", '"\\u0000"', "'echo'", "'http://['", "'http://127.0.0.1'", "'{'", "7", "-1.5", "true"]
VALUES += ["[]", "[[]]", "['echo', 1]", "{}", "{ a = 2020-01-01 }", "12:00:00", "'gap'", "'repeat'", "[0, 1]"]


@settings(max_examples=200)
@given(
    head=st.sampled_from(["", "[mqtt]\n", BROKER, "[[on]]\n", RULE, RULE + HOOK, BROKER + RULE]),
    lines=st.dictionaries(st.sampled_from(NAMES), st.sampled_from(VALUES), max_size=3),
)
def test_any_file_loads_or_gives_one_clear_line(tmp_path_factory, head, lines):
    path = tmp_path_factory.getbasetemp() / "any.toml"
    path.write_text(head + "".join(f"{name} = {value}\n" for name, value in lines.items()))
    try:
        load_outputs(path, ["left"])
    except HandcueError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)


@pytest.mark.parametrize("page", ["outputs.md", "service.md"])
def test_the_manuals_rules_are_valid(tmp_path, page):
    blocks = re.findall(
        r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs" / page).read_text("utf-8"), re.S
    )
    (tmp_path / "all.toml").write_text("".join(blocks))
    assert len(read_settings(str(tmp_path / "all.toml")).on) == "".join(blocks).count("[[on]]") > 0
