"""Corpora whose shards are made in several processes."""

import json
from collections import Counter

from polyseme import (
    Client,
)
from polyseme_services.corpus import batches
from polyseme_services.corpus.occurrences import sentences_with
from tests.conftest import in_process_and_on_ray
from tests.made import corpus_of, sentences_of, topical_text


def test_shards_are_tasks_on_ray(gateway, tmp_path, name):
    for number in range(3):
        (tmp_path / f"{number}.txt").write_text(topical_text(100, number) + " " * (1 << 22))
    client = Client(gateway.grpc)
    assert client.create_corpus(tmp_path, name, language="en").tokens == 2_400
    (tmp_path / "3.csv").write_text("a,b\n")
    notes = client.create_corpus(tmp_path, name, replace=True).notes
    assert notes[0].endswith("3.csv holds no records with text.")


def test_shards_in_several_processes_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 600)
    text = topical_text(90)
    corpus = corpus_of(tmp_path, text)
    words = text.lower().replace(".", "").split()
    assert corpus.manifest["shards"] > 5
    assert " ".join(sentences_of(corpus)).split() == words
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == Counter(words)
    assert list(corpus.counts) == sorted(corpus.counts, reverse=True)
    lines = [n for n, line in enumerate(text.lower().splitlines(), 1) if "ship" in line]
    assert [found.line for found in sentences_with(corpus, corpus.ids["ship"])] == lines


@in_process_and_on_ray
def test_a_corpus_comes_from_the_data_folder_and_stays_there(client, home, name):
    folder = home / "data" / name
    folder.mkdir(parents=True)
    (folder / "a.jsonl").write_text(json.dumps({"body": "One two three."}) + "\n{")
    corpus = client.create_corpus(name, name, from_data=True, text_field="body", language="en")
    assert corpus.tokens == 3
    [note] = corpus.notes
    assert note.endswith(f"left out: 1 ({name}/a.jsonl, line 2).")
    assert (folder / "a.jsonl").exists()
