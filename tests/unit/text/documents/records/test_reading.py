import csv
import io
import json

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from polyseme import BadFileError
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.records import json_records, prose_fields, table_records
from tests.files import workbook
from tests.made import corpus_of, invented_words, sentences_of, source_of

TEXTS = ["The kettle boils fast, and is quiet.", "Its lid came off after a month."]
SENTENCES = ["the kettle boils fast and is quiet", "its lid came off after a month"]
RECORDS = [{"id": "A-1", "by": "Ann Lee", "comment": text, "stars": 4} for text in TEXTS]
ROWS = [list(RECORDS[0]), *(list(record.values()) for record in RECORDS)]


def table(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def parquet_of(records):
    parquet.write_table(pa.Table.from_pylist(records), buffer := io.BytesIO())
    return buffer.getvalue()


def read(folder, content, name, **settings):
    return corpus_of(folder, source_of(folder, content, name), **settings)


FORMS = [
    ("a.csv", table(ROWS), "comment"),
    ("a.csv", "Kettles, 2024;;;\n\n" + table(ROWS, delimiter=";"), "comment"),
    ("a.csv", table([["", "comment"], *enumerate(TEXTS)]), "comment"),
    ("a.csv", "\n".join(["comment", *TEXTS]), "comment"),
    ("a.tsv", table(ROWS[1:], delimiter="\t"), "3"),
    ("a.xlsx", workbook(ROWS), "comment"),
    ("a.parquet", parquet_of(RECORDS), "comment"),
    ("a.parquet", parquet_of([{"post": record} for record in RECORDS]), "post.comment"),
    ("a.jsonl", "\n".join(map(json.dumps, RECORDS)), "comment"),
    ("a.json", json.dumps(RECORDS), "comment"),
    ("a.txt", json.dumps(RECORDS, indent=2), "comment"),
    ("a.json", json.dumps(TEXTS), "value"),
    ("a.json", json.dumps({"total": 2, "tags": ["new"], "data": RECORDS}, indent=1), "comment"),
    ("a.json", json.dumps({"version": 1, "reviews": TEXTS}), "reviews"),
    ("a.json", json.dumps([{"turns": [{"says": text} for text in TEXTS]}]), "turns.says"),
    ("a.json", json.dumps({"replies": [{"text": "Thanks"}], "body": " ".join(TEXTS)}), "body"),
    ("a.json", json.dumps({"comment": dict(enumerate(TEXTS))}), "comment"),
]


@pytest.mark.parametrize(("name", "content", "field"), FORMS, ids=range(len(FORMS)))
def test_the_one_field_of_prose_is_read_and_named(tmp_path, name, content, field):
    corpus = read(tmp_path, content, name)
    assert sentences_of(corpus) == SENTENCES
    [note] = corpus.manifest["notes"]
    assert f'the field "{field}" was read' in note


def test_an_object_of_many_records_by_their_ids_is_read(tmp_path):
    words = invented_words(150)
    content = json.dumps({f"id-{word}": {"text": word} for word in words})
    assert sentences_of(read(tmp_path, content, "a.json")) == words


@pytest.mark.parametrize("sort_keys", [False, True])
def test_the_annotations_of_a_text_are_no_broken_records(tmp_path, sort_keys):
    record = {"text": " ".join(TEXTS), "entities": [{"label": "THING"}]}
    corpus = read(tmp_path, json.dumps(record, sort_keys=sort_keys), "a.json")
    assert (sentences_of(corpus), corpus.manifest["notes"]) == (SENTENCES, [])


def test_a_long_key_is_not_copied_into_each_name_below_it():
    record = {"a" * 100_000: {f"b{number}": "c" for number in range(100)}}
    names = {name for name, _ in prose_fields.strings_in(record)}
    assert len(names) == 100
    assert sum(map(len, names)) < 100_000


def test_prose_without_spaces_is_prose(tmp_path):
    corpus = read(tmp_path, "编号,城市,评论\n1,北京,这个水壶烧水很快而且很安静。\n", "a.csv")
    assert '"评论"' in corpus.manifest["notes"][0]


def test_rival_fields_are_listed_and_one_can_be_named(tmp_path):
    content = table([["id", "pros", "cons"], [1, *TEXTS]])
    with pytest.raises(BadFileError, match=r'prose: "pros", "cons"\. Name one with `text_field`'):
        read(tmp_path, content, "a.csv")
    assert sentences_of(read(tmp_path, content, "a.csv", text_field="CONS")) == SENTENCES[1:]
    assert sentences_of(read(tmp_path, content, "a.csv", text_field="pros, cons")) == SENTENCES


def test_a_field_text_of_labels_beside_prose_is_named(tmp_path):
    [note] = read(tmp_path, table([["text", "body"], ["ok", TEXTS[0]]]), "a.csv").manifest["notes"]
    assert 'the field "text" was read' in note


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "part,maker,price\nA-1,Acme Ltd,3.5\n"),
        ("a.json", '["red", "green"]'),
        ("a.json", '{"name": "app", "about": "A tool that does one thing well"}'),
    ],
)
def test_records_without_prose_cost_only_themselves(tmp_path, name, content):
    corpus = corpus_of(tmp_path, source_of(tmp_path, content, name), TEXTS[0])
    assert sentences_of(corpus) == SENTENCES[:1]
    assert corpus.manifest["notes"][0].startswith(f"Left out: {name} h")


@pytest.mark.parametrize(
    ("cell", "sentences"),
    [
        ("Hot<br/>Loud &amp; <i>sl</i>ow, O&#39;Neil", ["hot", "loud slow o'neil"]),
        ("<p class='x'>Type <name> if a < b</p><script>x()</script>", ["type name if a b"]),
        ("&lt;p class=&quot;x&quot;&gt;Hot&lt;/p&gt;", ["hot"]),
        ("Type <name> if a<b and c>d", ["type name if a b and c d"]),
        ("Salt&nbsp;&amp; caf&eacute; at B&copy", ["salt café at b copy"]),
    ],
)
def test_html_in_a_cell_is_html_and_other_brackets_are_prose(tmp_path, cell, sentences):
    corpus = read(tmp_path, table([["n", "text"], [1, cell], [2, "NaN"], [3, ""]]), "a.csv")
    assert sentences_of(corpus) == sentences
    assert not corpus.manifest["notes"]


@pytest.mark.parametrize("seed", range(4))
def test_an_array_read_in_small_chunks_gives_each_record_and_its_line(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(json_records, "_CHUNK_CHARACTERS", 16)
    random, words = np.random.default_rng(seed), invented_words(30, seed)
    noise = ("".join(random.choice(list('[]{}",:\\ é\n'), random.integers(60))) for _ in words)
    records = [{"text": word, "more": [next(noise), 1.5, float("nan")]} for word in words]
    content = json.dumps({"rows": records} if seed % 2 else records, indent=seed or None)
    corpus = read(tmp_path, content, "a.json")
    assert sentences_of(corpus) == words
    start = content.rindex("{", 0, content.index(f'"text": "{words[-1]}"'))
    [found] = sentences_with(corpus, corpus.ids[words[-1]])
    assert found.line == 1 + content.count("\n", 0, start)


def test_stray_quotes_make_no_line_be_read_more_than_twice():
    reads = []

    class Line(Passage):
        @property
        def text(self):
            reads.append(self.line)
            return '5","b\n'

    rows = list(table_records._rows((Line(number, "") for number in range(500)), ","))
    assert len(rows) == 500
    assert len(reads) <= 2 * 500
