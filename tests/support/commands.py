"""The command line, run in this process."""

import json

from typer.testing import CliRunner

from handcue.cli import app


def printed(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def json_lines(*arguments):
    return [json.loads(line) for line in printed(*arguments, "--json").splitlines()]


def predicted(clip, *options):
    (answer,) = json_lines("predict", clip, *options)
    return answer["label"]


def watched(source, *options):
    return [event["label"] for event in json_lines("watch", source, *options)]
