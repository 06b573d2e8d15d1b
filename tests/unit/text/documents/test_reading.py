import bz2
import csv
import gzip
import io
import json
import lzma

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import parquet

from polyseme import BadFileError
from polyseme.files import files_under
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.runtime.store.sources import Source
from tests.documents import passages_of
from tests.made import corpus_of, damaged_copies, sentences_of, source_of

FIRST, SECOND = 'The bank was closed. We sat by the "river", then.', "A café stood on the bank."
TEXT = f"{FIRST}\n\n{SECOND}\n"
SENTENCES = ["the bank was closed", "we sat by the river then", "a café stood on the bank"]
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + np.random.default_rng(0).bytes(500)

MARKDOWN = """---
title: Left out
---
# The bank was *closed*

```python
code = "left out"
```
We sat by the [river](https://example.org/left-out), ![left out](a.png)
then. <!-- left out -->

- A <b>caf&eacute;</b> stood on the `bank`.
"""
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<page><ns>0</ns><redirect title="B"/><revision><text>#REDIRECT [[B]]</text></revision></page>
<page><ns>1</ns><revision><text>Talk.</text></revision></page>
<page><ns>0</ns><revision><text>Old.</text></revision><revision><text>{{Infobox|a=left out}}
The '''bank''' was closed.&lt;ref&gt;Left out.&lt;/ref&gt; We sat by the [[Stream|river]], then.
[[File:A.jpg|thumb|Left [[out]]]]
{| class="wikitable"
| left out
|}
* A caf&amp;eacute; stood on the [[wikt:Bank|bank]].
[[Category:Left out]]</text></revision></page>
</mediawiki>
"""


def table(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def json_lines(field="text"):
    return "".join(json.dumps({"id": 1, field: text}) + "\n" for text in (FIRST, None, SECOND))


def parquet_bytes(**columns):
    file = io.BytesIO()
    parquet.write_table(pa.table(columns), file)
    return file.getvalue()


ROWS = [["id", "Text", "stars"], [1, FIRST.replace(" We", "\nWe"), 5], [2, SECOND, 4]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT),
        ("a.txt", "\ufeff" + TEXT.replace("\n", "\r\n")),
        ("a.txt", TEXT.replace("\n", "\r")),
        ("a.txt", TEXT.replace("\n", "\xa0")),
        ("a.txt", TEXT.replace("by the", "by\nthe")),
        *(("a", module.compress(TEXT.encode(), 1)) for module in (bz2, lzma)),
        ("a", f'<doc id="1">\n{TEXT.replace("é", "&eacute;<br>")} |a = 1 }}}}\n</doc>\n'),
        ("a.txt", f'<doc url="x" id="1">\n{TEXT}</doc>\n'),
        ("a.txt", DUMP),
        ("a.xml", DUMP.encode("utf-16")),
        ("a.txt", json_lines()),
        ("a.sgml", f"<sect1><para>{FIRST}<para>{SECOND}<programlisting>x</programlisting>"),
        (
            "a.fodt",
            f"<document><meta>Me</meta><body><p>{FIRST}</p><p>{SECOND}</p></body></document>",
        ),
        ("a.jl", json_lines()),
        ("a.md", MARKDOWN),
        ("a.MD", "\ufeff" + MARKDOWN.replace("\n", "\r\n")),
        ("a.xml", DUMP),
        ("a", json_lines()),
        ("a.jsonl", f"\ufeff\n{json_lines()}\n\n"),
        ("a.csv", table(ROWS)),
        ("a.csv", "\ufeffsep=;\nReviews\n\n" + table(ROWS, delimiter=";") + ";;\n"),
        ("a.csv", f"text\n{FIRST}\n{SECOND}"),
        ("a.tsv", table(ROWS, delimiter="\t")),
        ("a.tsv", f'id\ttext\n1\t"{FIRST}\n2\t{SECOND}\n'),
        ("a.tsv", f'id\ttext\n1\t"{FIRST.replace(chr(34), "")}\n2\t{SECOND}"\n'),
        (
            "a.html",
            f"<style>\np {{}}</style><p>{FIRST}</p>\n<p>{SECOND}</p>".replace("é", "&eacute;"),
        ),
        (
            "a.html",
            f"<LI>{FIRST}<li>{SECOND}".replace("by the", "\nb<b>y</b>\n\n<a\nhref='x'>the</a>\n"),
        ),
        ("a.md", f"<div>{FIRST}<br>{SECOND}</div>"),
        ("a.md", f"!!!\n\n    {FIRST}\n\n{SECOND}"),
        ("a.md", f"```\n{TEXT}"),
        ("a.json", json_lines()),
        ("a.csv.gz", gzip.compress(table(ROWS).encode(), mtime=0)),
        ("a.csv.zst", pa.compress(table(ROWS).encode(), "zstd", asbytes=True)),
        ("a.parquet", parquet_bytes(id=[1, 2, 3], text=[FIRST, None, SECOND])),
    ],
    ids=lambda value: value if value[0] == "a" else "",
)
def test_every_form_of_a_text_gives_the_same_tokens(tmp_path, name, content):
    corpus = corpus_of(tmp_path, source_of(tmp_path, content, name))
    assert sentences_of(corpus) == SENTENCES
    assert not corpus.manifest["notes"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json_lines("body")),
        ("a.csv", table([["id", "body"], [1, FIRST], [2, SECOND]])),
        ("a.parquet", parquet_bytes(id=[1, 2], body=[FIRST, SECOND])),
    ],
    ids=["json", "csv", "parquet"],
)
def test_a_field_that_is_named_must_be_there(tmp_path, name, content):
    source = source_of(tmp_path, content, name)
    with pytest.raises(BadFileError, match=r'"body"\. Name one with `text_field`'):
        corpus_of(tmp_path, source, text_field="text")
    assert sentences_of(corpus_of(tmp_path, source, text_field="body")) == SENTENCES


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.md", MARKDOWN, 12),
        ("a.csv", table(ROWS), 4),
        ("a.xml", DUMP, 4),
        ("a.html", f"<!--\n-->\n<p\n>{SECOND}", 4),
    ],
    ids=["markdown", "csv", "dump", "html"],
)
def test_a_sentence_knows_its_line(tmp_path, name, content, line):
    corpus = corpus_of(tmp_path, source_of(tmp_path, content, name))
    assert list(sentences_with(corpus, corpus.ids["café"])) == [(SECOND, name, line, None)]


@pytest.mark.parametrize("seed", range(3))
def test_any_cells_come_through_a_table(tmp_path, seed):
    random = np.random.default_rng(seed)
    cells = ["x" + "".join(random.choice(list('ab ,;"\n'), 30)) for _ in range(40)]
    content = table([["text", "n"], *([cell, 1] for cell in cells)], delimiter=",;\t"[seed])
    from_table = corpus_of(tmp_path, source_of(tmp_path, content, "a.csv"))
    assert sentences_of(from_table) == sentences_of(corpus_of(tmp_path, "\n".join(cells)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json_lines().replace("\n", '\n{"text": "cut\n[1]\n', 1)),
        ("a.csv", table([["n", "text"]]) + f'1,"unclosed\n2,a,b\n{table([[3, TEXT]])}'),
    ],
    ids=["json", "csv"],
)
def test_broken_records_are_counted_and_spoil_no_other(tmp_path, name, content):
    corpus = corpus_of(tmp_path, source_of(tmp_path, content, name))
    assert sentences_of(corpus) == SENTENCES
    assert corpus.manifest["notes"] == [
        "Records that are broken or lack the field of text, left out: "
        f"2 ({name}, line 2; {name}, line 3)."
    ]


def test_bytes_that_are_not_utf8_are_counted_and_leave_no_half_words(tmp_path):
    corpus = corpus_of(tmp_path, TEXT.encode("latin-1"))
    assert sentences_of(corpus)[2] == "a stood on the bank"
    [note] = corpus.manifest["notes"]
    assert "not UTF-8" in note
    assert note.endswith(": 1 (file.txt, line 3).")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.png", PICTURE),
        ("a.py", "import os"),
        ("a.index", "bank\tBx3\tKq\n"),
        ("~$a.docx", "Ann"),
    ],
    ids=["png", "code", "index", "lock"],
)
def test_other_files_among_documents_are_left_out_by_name(tmp_path, name, content):
    corpus = corpus_of(tmp_path, source_of(tmp_path, content, name), TEXT)
    assert sentences_of(corpus) == SENTENCES
    [note] = corpus.manifest["notes"]
    assert note.endswith(f"left out: 1 ({name}).")


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("a.txt", "PAR1 is a receptor", "par1 is a receptor"),
        ("a.txt", '{"a": 1} is an object', "a one is an object"),
        ("a.md", "---\nNote: this\n\nis prose\n\n---\n", "note this"),
        ("a.txt", '{"a": 1}\n\nThat is JSON', "a one"),
        ("a.txt", "<html> is the root", "html is the root"),
        ("a.txt", "Subject: birds.\nMIME-Version: 1.0\n\nText", "subject birds"),
        ("a.txt", "#! / starts a script", "starts a script"),
        ("a.csv", "text\nCount 1, 2", "count one two"),
    ],
)
def test_prose_that_looks_like_something_else_is_prose(tmp_path, name, text, first):
    assert sentences_of(corpus_of(tmp_path, source_of(tmp_path, text, name)))[0] == first


@pytest.mark.parametrize("name", ["requirements-spec.txt", "possums", "corpus.map", "wiki.r"])
def test_a_name_that_prose_may_have_costs_no_file(tmp_path, name):
    corpus = corpus_of(tmp_path, source_of(tmp_path, FIRST, name), SECOND)
    assert sentences_of(corpus) == SENTENCES


def test_the_only_file_is_read_whatever_its_name(tmp_path):
    assert sentences_of(corpus_of(tmp_path, source_of(tmp_path, TEXT, "chat.log"))) == SENTENCES


def test_a_folder_includes_what_it_links_to_once(tmp_path):
    for folder in ("given", "linked"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").touch()
        (tmp_path / folder / ".hidden").touch()
        (tmp_path / folder / "link").symlink_to(tmp_path / "linked")
    assert files_under(tmp_path / "given") == [
        tmp_path / "given/a.txt",
        tmp_path / "given/link/a.txt",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", TEXT.encode("utf-16"), "not UTF-8"),
        ("a.md", "Това е на български.".encode("cp1251"), "not UTF-8"),
        ("a.md", TEXT.encode("utf-16"), "not UTF-8"),
        ("a", "बैंक-बंद-था".encode("utf-16"), "not UTF-8"),
        ("a.txt", "Това е на български.".encode("cp1251"), "not UTF-8"),
        ("a.1", ".TH BANK 1", "man page"),
        ("a.po", 'msgid "Bank"', "gettext"),
        ("a.png", PICTURE, "found no text.*not prose"),
        ("a.gz", gzip.compress(TEXT.encode(), mtime=0)[:-20], r"byte \d+: truncated"),
        ("a.xml", DUMP[:-50], r"line \d+: truncated or damaged XML"),
        ("a.json", json.dumps([{"text": TEXT}] * 999, indent=1)[:-9], "line 299.: truncated"),
        ("a.parquet", parquet_bytes(text=[TEXT])[:-9], "truncated or damaged"),
        ("a.parquet", parquet_bytes(text=[[1]]), "no records with text"),
    ],
    ids=range(13),
)
def test_an_unusable_file_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(BadFileError, match=message):
        corpus_of(tmp_path, source_of(tmp_path, content, name))


def test_a_real_dump_keeps_its_letters_and_loses_its_markup(tmp_path, data):
    dump = Source(data / "wikipedia-dump" / "bgwiki-sample.xml.bz2", "bgwiki.xml.bz2")
    corpus = corpus_of(tmp_path, dump, language="")
    assert corpus.manifest["language"] == "bg"
    assert "календар" in corpus.words[:20]
    assert not {"категория", "thumb", "ref", "px", "http", "nbsp"} & set(corpus.words)


def parquet_of(texts, **options):
    parquet.write_table(pa.table({"text": texts}), buffer := io.BytesIO(), **options)
    return buffer.getvalue()


WHOLE = {
    "a.txt": TEXT.encode() * 3,
    "a.txt.gz": gzip.compress(TEXT.encode(), mtime=0),
    "a.txt.bz2": bz2.compress(TEXT.encode()),
    "a.txt.xz": lzma.compress(TEXT.encode()),
    "a.md": MARKDOWN.encode(),
    "a.html": f"<html><style>p{{}}</style><p>{FIRST}<br>&eacute; <b>{SECOND}</b></html>".encode(),
    "a.xml": DUMP.encode(),
    "a.jsonl": f"{json.dumps({'id': 1, 'text': TEXT})}\n".encode() * 3,
    "a.csv": f'id,text\n1,"{SECOND}"\n2,{SECOND}\n'.encode(),
    "a.parquet": parquet_of([FIRST, SECOND, None]),
    "wiki_00": f'<doc id="1" title="Bank">\nBank\n\n{TEXT}</doc>\n'.encode() * 2,
}


@pytest.mark.parametrize("name", WHOLE)
def test_damage_gives_a_corpus_or_a_clear_error(tmp_path, name):
    outcomes = set()
    for number, damaged in enumerate(damaged_copies(WHOLE[name], 150)):
        (folder := tmp_path / str(number)).mkdir()
        try:
            outcomes.add(len(sentences_of(corpus_of(folder, source_of(folder, damaged, name)))))
        except BadFileError:
            outcomes.add("refused")
    assert len(outcomes) > 1


@pytest.mark.parametrize("name", ["bomb.txt.gz", "bomb.parquet"])
def test_a_file_that_decompresses_to_far_more_is_refused(tmp_path, name):
    line = "x" * 100_000 + "\n"
    gzipped = gzip.compress(line.encode() * 100) * 1_000
    bomb = gzipped if name.endswith("gz") else parquet_of([line] * 2_000, compression="zstd")
    with pytest.raises(BadFileError, match="decompress it first"):
        all(passages_of(tmp_path, name, bomb))


def test_wrapped_sentences_stay_whole_when_no_line_ends_with_one(tmp_path):
    lines = [
        "Some opening words stand before all of them and",
        *["end right here! The next one starts and runs on to"] * 30,
    ]
    found = sentences_of(corpus_of(tmp_path, "\n".join(lines), phrase_passes=0))
    assert found.count("the next one starts and runs on to end right here") == 29
