import pytest
import wordfreq

from polyseme import BadFileError
from polyseme_services.corpus import reading
from polyseme_services.corpus.occurrences import sentences_with
from polyseme_services.text.documents import plain_text
from tests.made import corpus_of, invented_words, sentences_of, source_of


def test_sentences_keep_their_text_file_and_line(tmp_path):
    text = "A long first sentence ends here. The Bank\nwas  closed. The bank, the bank!\n"
    corpus = corpus_of(tmp_path, text)
    assert list(sentences_with(corpus, corpus.ids["bank"])) == [
        ("The Bank was closed.", "file.txt", 1, None),
        ("The bank, the bank!", "file.txt", 2, None),
    ]


def test_lines_without_punctuation_stay_apart(tmp_path):
    corpus = corpus_of(tmp_path, "one sentence on each line of this file\n" * 50)
    assert corpus.manifest["sentences"] == 50


def test_a_corpus_on_one_line_is_read_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(plain_text, "LONGEST_PASSAGE", 40_000)
    words = invented_words(9_999)
    sentences = sentences_of(corpus_of(tmp_path, " ".join(words)))
    assert " ".join(sentences).split() == words
    assert max(len(sentence.split()) for sentence in sentences) == 1_000


def test_the_language_is_learned_from_the_text(tmp_path):
    text = "Der Hund und die Katze sind im 19. Jahrhundert nicht mit uns in dem Haus gewesen."
    corpus = corpus_of(tmp_path, text, language="")
    assert corpus.manifest["language"] == "de"
    assert corpus.manifest["sentences"] == 1


@pytest.mark.parametrize(
    ("language", "text", "sentences"),
    [
        ("de", "Am 3. Mai kam z.B. Jörg. Schön!", ["am drei mai kam z b jörg", "schön"]),
        ("nb", "Den 17. Mai så vi f.eks. Åse. Gøy!", ["den sytten mai så vi f eks åse", "gøy"]),
        ("bg", "Виж напр. София. Има 2 реки.", ["виж напр софия", "има 2 реки"]),
        ("en", "We were 3. Then Dr. Ray came.", ["we were three", "then dr ray came"]),
    ],
)
def test_the_language_drives_sentences_and_numbers(tmp_path, language, text, sentences):
    assert sentences_of(corpus_of(tmp_path, text, language=language)) == sentences


def test_other_languages_in_a_corpus_are_named(tmp_path):
    english, italian = (" ".join(wordfreq.top_n_list(code, 900)) for code in ("en", "it"))
    [note] = corpus_of(tmp_path, f"{english}\n{italian[:2500]}", language="").manifest["notes"]
    assert note.startswith('The text was read as "en", but much of it is in "it".')
    assert corpus_of(tmp_path, english, language="").manifest["notes"] == []


def test_short_sentences_are_counted_where_they_are_dropped(tmp_path):
    corpus = corpus_of(tmp_path, "Too short. This one is long enough. No!", normalisation="thesis")
    assert sentences_of(corpus) == ["this one is long enough"]
    assert corpus.words == sentences_of(corpus)[0].split()
    assert corpus.manifest["notes"] == ["Sentences under 5 words, left out: 2."]


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "found no text"), (" \n…\n", "found no text"), ("Too short.", "under 5 words")],
)
def test_an_empty_corpus_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        corpus_of(tmp_path, content, normalisation="thesis")


def test_files_that_other_processes_read_keep_their_names_and_causes(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_GROUP_BYTES", 1)
    contents = {"a.txt": "Fine.", "bad.csv": "a,b\n1,2", "c.txt": "Last."}
    corpus = corpus_of(tmp_path, *(source_of(tmp_path, contents[name], name) for name in contents))
    assert next(sentences_with(corpus, corpus.ids["last"])).file == "c.txt"
    assert corpus.manifest["notes"][0].startswith("Left out: bad.csv has no field of prose.")


def test_words_broken_at_the_ends_of_lines_are_whole_in_the_corpus(tmp_path):
    text = "Each of the two boilers has its own ther-\nmostat, and its own chimney.\n"
    corpus = corpus_of(tmp_path, text)
    [found] = sentences_with(corpus, corpus.ids["thermostat"])
    assert found.text == "Each of the two boilers has its own thermostat, and its own chimney."
