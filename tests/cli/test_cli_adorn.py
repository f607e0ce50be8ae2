import gzip
import os
import subprocess
import sys

import pytest
from lxml import etree

from adorner.sources import parse

TEXTS = {"chronicle": ".sgm", "essay": ".txt", "letter": ".xml", "play": ".xml", "sermon": ".xml"}


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_samples_adorn_and_come_back(cli, samples, tmp_path):
    adorned = cli("adorn", samples, "-o", tmp_path / "adorned", "--jobs", 1)
    assert adorned.exit_code == 0 and "Adorned 5 files (" in adorned.stderr
    assert cli("unadorn", tmp_path / "adorned", "-o", tmp_path / "back", "--jobs", 1).exit_code == 0
    for name, extension in TEXTS.items():
        assert parse(tmp_path / "adorned" / f"{name}.xml").find(".//{*}w[@lem='the']") is not None
        source, back = parse(samples / f"{name}{extension}"), parse(tmp_path / "back" / f"{name}.xml")
        assert etree.tostring(back, method="c14n") == etree.tostring(source, method="c14n")


def test_workers_give_the_same_bytes_as_one_process(cli, adorner_process, samples, tmp_path):
    cli("adorn", samples, "-o", tmp_path / "one", "--jobs", 1)
    assert adorner_process("adorn", samples, "-o", tmp_path / "two", "--jobs", 2).returncode == 0
    assert held(tmp_path / "two") == held(tmp_path / "one")


def test_standard_input_to_standard_output(cli, adorner_process, samples):
    sample = samples / "chronicle.sgm"
    windows_like = os.environ | {"PYTHONIOENCODING": "cp1252"}
    piped = adorner_process("adorn", "-", input=gzip.compress(sample.read_bytes()), env=windows_like)
    assert piped.stdout == cli("adorn", sample).stdout_bytes
    assert "ſ".encode() in piped.stdout


def test_bad_input_gets_one_line_and_leaves_nothing(cli, samples, tmp_path):
    cut = tmp_path / "cut.xml"
    cut.write_bytes((samples / "sermon.xml").read_bytes()[:-50])
    for output in ([], ["-o", tmp_path / "out"]):
        result = cli("adorn", cut, *output)
        assert (result.exit_code, result.stdout) == (1, "")
        assert result.stderr.startswith(f"{cut}, line ") and result.stderr.count("\n") == 1
    assert not held(tmp_path / "out")


@pytest.mark.parametrize("arguments", [[], ["--profile", "none"], ["--jobs", "0"], ["--model", "none"], ["--resume"]])
def test_wrong_usage(cli, samples, arguments):
    inputs = samples / "essay.txt" if arguments else samples
    assert cli("adorn", inputs, *arguments).exit_code == 2


def test_resume_notices_options_and_what_a_config_holds(cli, samples, tmp_path):
    config = tmp_path / "roles.toml"
    config.write_text("")

    def skips(*arguments):
        result = cli("adorn", samples / "play.xml", "-o", tmp_path, "--resume", "--config", config, *arguments)
        assert result.exit_code == 0
        return "1 already up to date" in result.stderr

    assert [skips(), skips(), skips("--profile", "tei"), skips()] == [False, True, False, False]
    config.write_text("# changed")
    assert not skips()


def test_a_closed_pipe_ends_quietly(cli, samples, tmp_path):
    cli("adorn", samples / "play.xml", "-o", tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        command = [sys.executable, "-m", "adorner", "unadorn", tmp_path / "play.xml"]
        assert subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE).stderr == b""
