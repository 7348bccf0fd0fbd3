"""What happens when stdout and stderr are closed, full or a log."""

import os
import resource
import subprocess
import sys

import pytest

import premise
from premise.cli import main
from premise.progress import Progress

# "YES" for "yes" gives a note before anything is written.
ROWS = "text,gold,pred\n" + "".join(f"a {n},yes,no\nb {n},yes,YES\n" for n in range(30))


@pytest.fixture(autouse=True)
def rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text(ROWS)


def run(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "premise", *arguments], text=True, **streams)


@pytest.mark.slow
def test_files_are_written_though_nobody_reads_the_notes_or_the_table():
    reading, writing = os.pipe()
    os.close(reading)
    done = run("mine", "rows.csv", "-o", "out.json", stdout=writing, stderr=writing)
    os.close(writing)
    assert (done.returncode, premise.Result.load("out.json").n_rows) == (0, 60)


@pytest.mark.slow
def test_a_full_stdout_is_one_message(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**26, 2**26))

    with (tmp_path / "full.txt").open("a") as full:
        full.truncate(2**26)
        done = run("mine", "rows.csv", stdout=full, stderr=subprocess.PIPE, preexec_fn=limit_files)
    assert done.returncode == 2
    assert done.stderr.endswith("premise: cannot write to standard output: File too large\n")


@pytest.mark.slow
def test_an_output_that_is_stdout_too_is_refused(tmp_path):
    (tmp_path / "link").symlink_to("printed.txt")
    with (tmp_path / "printed.txt").open("w") as printed:
        done = run("mine", "rows.csv", "-o", "link", stdout=printed, stderr=subprocess.PIPE)
    assert (done.returncode, (tmp_path / "link").is_symlink()) == (2, True)
    assert "prints goes there too" in done.stderr


@pytest.mark.parametrize(
    "command",
    ["mine LONG", "mine rows.csv -o LONG", "mine rows.csv --vectors LONG", "apply LONG rows.csv"]
    + [f"{name} LONG" for name in ("rda", "shortcuts", "bench tree")],
)
def test_an_overlong_name_is_one_message(command, capsys):
    assert main(command.replace("LONG", "n" * 300 + ".csv").split()) == 2
    assert "too long" in capsys.readouterr().err


def test_messages_hold_no_control_codes(capsys):
    assert main(["mine", "\x1b[2J\r\u202e.csv"]) == 2
    with pytest.raises(SystemExit):
        main(["mine", "rows.csv", "--\x1b[2J"])
    shown = capsys.readouterr().err
    assert shown.count(r"\x1b[2J") == 2 and shown.replace("\n", "").isprintable()


def test_a_log_gets_whole_lines_of_progress(capsys, monkeypatch):
    for seconds, lines in (30, 1), (0, 4):
        monkeypatch.setattr("premise.progress._SECONDS_BETWEEN_LINES", seconds)
        assert list(Progress(range(3), "counting", mininterval=0)) == [0, 1, 2]
        log = capsys.readouterr().err
        assert log.count("counting") == log.count("\n") == lines and "\r" not in log
