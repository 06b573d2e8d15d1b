import numpy as np
import pytest
from gensim.models import KeyedVectors

from polyseme import BadFileError, Client
from polyseme_services.index.evaluation.questions import Analogy, Pair, read_questions
from polyseme_services.index.evaluation.scoring import score_vectors
from polyseme_services.runtime.work import silent
from tests.made import invented_words, model_of, random_matrix, source_of

PAIRS = [Pair(["tiger", "cat"], 7.35), Pair(["a", "b"], 10)]
ANALOGIES = [Analogy("JJ", ["good", "better", "rough", "rougher"]), Analogy("NN", list("abcd"))]


def keyed(model):
    vectors = KeyedVectors(model.manifest["dimensions"])
    vectors.add_vectors(model.words, model.vectors.matrix)
    return vectors


def assert_equal_to_gensims(scores, sections):
    expected = {
        part["section"].replace("Total accuracy", "all"): (
            len(part["correct"]),
            len(part["correct"]) + len(part["incorrect"]),
        )
        for part in sections
    }
    assert {
        row["section"]: (
            round(row["score_on_all"] * row["items"]),
            round(row["coverage"] * row["items"]),
        )
        for row in scores
        if row["section"] in expected
    } == expected


@pytest.mark.parametrize("seed", range(3))
def test_analogies_equal_gensims_whatever_the_case(tmp_path, seed):
    random = np.random.default_rng(seed)
    words = invented_words(700, seed)
    words = list(random.permutation(words + [word.upper() for word in words[:200]]))
    model = model_of(tmp_path / "model", map(str, words), random_matrix(900, 6, seed))
    vectors, lines = keyed(model), []
    for number in range(300):
        a, b, c = random.choice(words, 3, replace=False)
        answer, _ = vectors.most_similar([b, c], [a], topn=2)[number % 2]
        lines += [f": part{number}"] * (number % 100 == 0) + [f"{a} {b} {c} {answer}".title()]
    source = source_of(tmp_path, "\n".join(lines))
    scores = score_vectors(model, read_questions(source), 800, silent)
    assert_equal_to_gensims(scores, vectors.evaluate_word_analogies(str(source.path), 800)[1])
    assert 0.2 < scores[-1]["score"] < 0.8


def test_the_baseline_answers_with_the_third_words_neighbour(tmp_path):
    matrix = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [-1, 1, 1], [0.1, 0, 1]], np.float32)
    model = model_of(tmp_path / "model", ["a", "b", "c", "offset", "near"], matrix)
    text = "a b c offset\n" * 2 + "a b c near\n" + "a b c unknown\n"
    [score] = score_vectors(model, read_questions(source_of(tmp_path, text)), 5, silent)
    found = [score[key] for key in ("coverage", "score", "baseline", "score_on_all")]
    assert found == pytest.approx([3 / 4, 2 / 3, 1 / 3, 2 / 4])


def test_the_published_files_are_read_whole_and_similarity_equals_gensims(starter, data):
    files = [*data.glob("analogies/*.[tc]*"), data / "similarity" / "EN-WS-353-ALL.txt"]
    whole = [row for row in Client().evaluate_vectors(files, top=9_000) if row.section == "all"]
    assert sorted(row.items for row in whole) == [353, 3_218, 8_000, 19_544]
    _, spearman, skipped = keyed(starter).evaluate_word_pairs(str(files[-1]), restrict_vocab=9_000)
    assert whole[-1].score == pytest.approx(spearman.statistic, abs=1e-4)
    assert whole[-1].coverage == pytest.approx(1 - skipped / 100)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("tiger\tcat\t7.35\na\tb\t10\n", PAIRS),
        ("\ufeff# Ratings\r\n\r\ntiger  cat 7.35\r\na b 10", PAIRS),
        ("Ratings\nWord 1;Word 2;Human (mean)\ntiger;cat;7,35\na;b;10\n;;\n", PAIRS),
        ('left,right,rating\n"tiger","cat",7.35\na,b,10\n', PAIRS),
        ("word1\tword2\tPOS\tSimLex999\tconc\ntiger\tcat\tN\t7.35\t4\na\tb\tN\t10\t1\n", PAIRS),
        ("Wort 1;Wort 2;Wert\ntiger;cat;7,35\na;b;10\n", PAIRS),
        ("A,B,C,D\n: JJ\ngood,better,rough,rougher\n: NN\na,b,c,d", ANALOGIES),
        ("first;second;third;answer\n: JJ\ngood;better;rough;rougher\n: NN\na;b;c;d", ANALOGIES),
        ("Mot 1;Mot 2;Mot 3;Mot 4\n: JJ\ngood;better;rough;rougher\n: NN\na;b;c;d", ANALOGIES),
        ("score,word2,word1\n7.35,cat,tiger\n10,b,a\n", PAIRS),
        (": JJ\ngood better rough rougher\n\n: NN\na b c d\n", ANALOGIES),
        (",type,word1,word2,word3,target\n0,JJ,good,better,rough,rougher\n1,NN,a,b,c,d", ANALOGIES),
    ],
)
def test_every_form_of_a_file_gives_the_same_questions(tmp_path, content, expected):
    questions = read_questions(source_of(tmp_path, content))
    assert questions.analogies + questions.pairs == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "each line should be"),
        ("w x y z\ne f g\n", "line 2: expected an analogy"),
        ("e f g\n" * 2 + "a b c d\n" * 3, "line 1: expected an analogy"),
        ("word1,word2,score\na,b,n/a\nc,d,1\n", "line 2: expected two words and a rating"),
        ("a b 1\nc d high\n", "line 2: expected two words and a rating"),
        ("a,b,7,35\n", "each line should be"),
        ("café b 1".encode("latin-1"), "line 1: not UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(BadFileError, match=message):
        read_questions(source_of(tmp_path, content))
