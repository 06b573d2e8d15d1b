import gzip
import json

import pytest

from polyseme.cli.main import main
from tests.made import topical_text


@pytest.fixture
def run(url, monkeypatch, capsys):
    """Runs a command with --json, and returns its exit code and objects."""
    monkeypatch.setenv("POLYSEME_URL", url)

    def command(*arguments):
        code = main([*map(str, arguments), "--json"])
        return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return command


@pytest.mark.parametrize(
    ("command", "lines", "keys"),
    [
        (
            "predict bank bass",
            2,
            "word probability sense_count sense_count_low sense_count_high dictionary_senses "
            "ambiguous ambiguity senses",
        ),
        ("senses bank bass", 2, "word senses revision"),
        ("disambiguate bank bank,river banks,loans", 2, "word sense confidence wordnet encoder"),
        ("disambiguate --text bass,guitar", 1, "word sense confidence start end"),
        ("ambiguous --top 7", 7, "word ambiguity senses"),
        ("induce bank bank,river banks,loans", 2, "text group"),
        ("neighbours bank -k 3", 3, "word similarity"),
        ("analogy man king woman", 5, "word similarity"),
        ("similarity cat dog", 1, "a b similarity"),
        ("tps bank -n 250 --exact", 1, "word n tps search"),
        ("dimension bank --estimator twonn", 1, "word estimator k dimension search"),
        ("tps bank bass -n 10,20 --diagram", 4, "word n tps max_death deaths"),
        ("dimension bank -k 25,50 --estimator TLE,lpca", 4, "word estimator k dimension"),
        ("dimension --global bank bass cat dog cow -k 3", 1, "estimator k points dimension"),
        ("gad bank bass --neighbours 5 60", 2, "word kind longest second"),
        ("diagram bank --degree 0", 1, "word degree bars"),
        ("diagram bank bass cat --compare", 3, "first second wasserstein bottleneck"),
        ("diagram bank bass --image 4", 2, "of resolution pixels"),
        ("models --model starter", 1, "name words dimensions"),
        ("evaluate", 5, "predictor auc calibration_error coverage"),
    ],
)
def test_commands_print_their_keys(run, command, lines, keys):
    code, objects = run(*command.split())
    assert (code, len(objects)) == (0, lines)
    assert all(found[key] is not None for found in objects for key in keys.split())


def test_a_failed_word_prints_its_error_and_the_exit_code_is_one(run):
    code, (known, unknown) = run("predict", "bank", "soluton")
    assert (code, known["word"], unknown["word"]) == (1, "bank", "soluton")
    assert "solution" in unknown["error"]


def test_points_are_named_by_their_index_also_when_they_fail(run, tmp_path):
    (tmp_path / "p.csv").write_text("x;y\n0;0\n0;1,5\n0;-1,5\n1,5;0\n-1,5;0\n")
    code, rows = run("dimension", "--points", str(tmp_path / "p.csv"), "-k", "4")
    assert code == 1
    assert [(row["index"], "error" in row) for row in rows] == [(i, i == 0) for i in range(5)]
    assert not any("word" in row for row in rows)


def test_a_bad_value_exits_with_two(run):
    code, [failure] = run("tps", "bank", "-n", "1")
    assert (code, failure["reason"]) == (2, "INVALID_ARGUMENT")


def test_a_word_list_is_read_as_windows_saves_it(run, tmp_path):
    (tmp_path / "words.txt").write_bytes("\ufeffBank\r\n\r\n bass \r\n".encode())
    code, objects = run("predict", "--words", tmp_path / "words.txt")
    assert (code, [found["word"] for found in objects]) == (0, ["bank", "bass"])


def test_train_export_and_import(run, tmp_path, name):
    (tmp_path / "text.txt").write_text(topical_text(60))
    _, [trained] = run(
        "train", tmp_path / "text.txt", "--name", name, "--dimensions", 8, "--sample", 1e-2
    )
    assert (trained["words"], trained["dimensions"]) == (24, 8)
    run("export", tmp_path / "v.txt.gz", "--model", name, "--format", "glove")
    assert len(gzip.decompress((tmp_path / "v.txt.gz").read_bytes()).splitlines()) == 24
    run("import", tmp_path / "v.txt.gz", "--name", f"{name}-2")
    assert run("neighbours", "ship", "--model", f"{name}-2") == run(
        "neighbours", "ship", "--model", name
    )


def test_the_table_has_a_row_for_each_word_and_errors_go_to_stderr(capsys):
    assert main(["predict", "solution", "\x1b[2Jzzz"]) == 1
    out, err = capsys.readouterr()
    senses, counts = (table.splitlines() for table in out.split("\n\n")[1:4:2])
    assert senses[0].split()[:2] == ["word", "ambiguous"]
    assert senses[1].split()[:2] == ["solution", "yes"]
    assert counts[0].split()[:3] == ["word", "probability", "senses"]
    assert counts[1].startswith("solution")
    assert '"\\x1b[2Jzzz" is not in model' in err


@pytest.mark.parametrize(
    "command", ["", "bank", "bank --text bank", "--text bank --sentences -", "--text a --pos NOUN"]
)
def test_disambiguate_says_what_it_needs(capsys, command):
    assert main(["disambiguate", *command.split()]) == 2
    assert "Give a " in capsys.readouterr().err


def test_senses_are_printed_with_their_examples(capsys):
    assert main(["senses", "solution"]) == 0
    table, *examples = capsys.readouterr().out.split("\n\n")
    assert len(table.splitlines()) == 1 + len(examples) > 2
    assert table.splitlines()[0].split()[-2:] == ["label", "definition"]
    assert all("Wikipedia: " in block for block in examples)


def test_each_line_of_a_file_of_sentences_gets_an_answer(run, tmp_path):
    (tmp_path / "s.txt").write_bytes("\ufeffA bass guitar.\r\n\r\nBass and trout.\r\n\r\n".encode())
    code, (first, blank, last) = run("disambiguate", "bass", "--sentences", tmp_path / "s.txt")
    assert (code, first["context"], last["context"]) == (1, "A bass guitar.", "Bass and trout.")
    assert "empty" in blank["error"]
