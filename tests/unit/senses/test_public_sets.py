"""The readers and measures of the public sets, on tiny files and the small dictionary."""

import json
import re

import pytest

from polyseme import BadFileError, InvalidArgumentError
from polyseme_services.senses.evaluation.all_words import read_instances
from polyseme_services.senses.evaluation.calibration import calibration_error
from tests.made import source_of

FISH, MUSIC, PLANT = "trout bass", "guitar bass", "twig bass"
MONEY, RIVER = "loan bank", "mud bank"
TWSI_HEADINGS = "context_id\ttarget\tgold_sense_ids\tcontext\n"


@pytest.fixture
def score(client, small, transformer, tmp_path):
    """Scores files that are given by name. Each row gives its items, score and baseline."""

    def score(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content)
            (tmp_path / name).write_text(text, encoding="utf-8", errors="surrogateescape")
        rows = client.evaluate_senses(tmp_path, model=small)
        assert {row.encoder for row in rows} == {"default"}
        return {
            f"{row.dataset}: {row.measure}": pytest.approx((row.items, row.score, row.baseline))
            for row in rows
        }

    return score


def all_words(name, *instances):
    """An instance is a word of context, the word as written, its lemma, its part and its keys."""
    sentences = gold = ""
    for at, (context, written, lemma, part, *keys) in enumerate(map(str.split, instances)):
        word = f'<instance id="d{at}" lemma="{lemma}" pos="{part}">{written}</instance>'
        sentences += f"<sentence><wf>{context}</wf>{word}</sentence>"
        gold += f"d{at} {' '.join(keys)}\n"
    return {f"{name}.data.xml": f"<corpus>{sentences}</corpus>", f"{name}.gold.key.txt": gold}


def coarse(split, *labelled):
    data = "".join(f"1\t{sentence}\n" for sentence, _ in labelled)
    gold = "".join(f"{label}\n" for _, label in labelled)
    return {f"{split}.data.txt": data, f"{split}.gold.txt": gold}


def mcl_wic(*pairs):
    data, gold = [], []
    for at, (first, second, tag) in enumerate(pairs):
        starts = {"start1": str(first.index("bass")), "start2": str(second.index("bass"))}
        data.append({"id": at, "lemma": "bass", "sentence1": first, "sentence2": second, **starts})
        gold.insert(0, {"id": at, "tag": tag})
    return {"dev.en-en.data": data, "dev.en-en.gold": gold}


def chainnet(**meanings):
    words = [{"wordform": word, "clusters": [[]] * count} for word, count in meanings.items()]
    return {"chainnet.json": {"content": words}}


def test_all_words_are_scored_by_set_by_key_and_by_coarse_sense(score):
    # The fine key is right for 1, 2 and 5; the likeliest one for 1 and 5. 4 gets no answer. 3 has
    # the right coarse sense. Without its lemma, 5 is taken for "leaf".
    rows = score(
        all_words(
            "a",
            "trout bass bass NOUN bass%other bass%fish",
            "guitar bass bass NOUN bass%music",
        )
        | all_words("b", "loan banks bank NOUN bank%building", "the zorb zorb NOUN zorb%fish")
        | all_words("c", "twig leaves leave VERB leave%travel")
        | all_words("semeval2007", "trout bass bass NOUN bass%fish")
        | all_words("ALL", "trout bass bass NOUN bass%music")
    )
    held_out = "All-words, without semeval2007"
    items, error, _ = rows.pop(f"{held_out}: calibration error").expected
    assert items == 5
    assert error == pytest.approx(1 / 5, abs=0.1)  # One answer is both confident and wrong.
    assert rows == {
        "All-words, semeval2007: F1": (1, 1, 1),
        "All-words, a: F1": (2, 1, 1 / 2),
        "All-words, b: F1": (2, 0, 0),
        "All-words, c: F1": (1, 1, 1),
        "All-words: F1": (6, 2 * 4 / (6 + 5), 2 * 3 / (6 + 5)),
        f"{held_out}: F1": (5, 2 * 3 / (5 + 4), 2 * 2 / (5 + 4)),
        f"{held_out}: F1 without lemma and part of speech": (5, 2 * 2 / (5 + 4), 2 * 1 / (5 + 4)),
        f"{held_out}: accuracy of the coarse sense": (5, 3 / 5, 2 / 5),
        f"{held_out}: undecided, true sense present": (4, 0, 0),
        f"{held_out}: undecided, true sense removed": (4, 3 / 4, 0),
    }


def test_an_instance_has_its_offset_once_the_treebanks_signs_are_undone(tmp_path):
    files = all_words("a", "-LRB- Banks bank NOUN x y")
    [found] = read_instances(*(source_of(tmp_path, files[name], name) for name in files))
    assert found == ("a", ("bank", "( Banks", 2, "NOUN"), "Banks", {"x", "y"})


def test_coarse_senses_stand_for_their_commonest_training_labels(score):
    # For "bass", the plant was never seen, and so stands for label 0. "bank" is all right, but no
    # sense of ours stands for its label 2.
    assert score(
        coarse("bass/train", (FISH, 0), (FISH, 0), (MUSIC, 1))
        | coarse("bass/test", (FISH, 0), (FISH, 0), (MUSIC, 1), (PLANT, 1))
        | coarse("bank/train", (MONEY, 2), (MONEY, 0), (MONEY, 0), (RIVER, 1))
        | coarse("bank/test", (MONEY, 0), (RIVER, 1))
    ) == {
        "CoarseWSD-20: accuracy": (6, (3 / 4 + 1) / 2, 1 / 2),
        "CoarseWSD-20: macro F1": (6, ((4 / 5 + 2 / 3) / 2 + 1) / 2, (2 / 3 + 0) / 2),
        "CoarseWSD-20: adjusted Rand": (6, ((1 - 2 / 6) / (3 / 2 - 2 / 6) + 1) / 2, 0),
        "CoarseWSD-20: senses found": (5, 4, 2),
        "CoarseWSD-20: undecided, true sense present": (6, 0, 0),
        "CoarseWSD-20: undecided, true sense removed": (6, 5 / 6, 0),
    }


def test_mcl_wic_is_right_where_one_sense_goes_with_one_meaning(score):
    pairs = [(FISH, FISH, "T"), (MUSIC, MUSIC, "T"), (FISH, MUSIC, "T"), *[(FISH, PLANT, "F")] * 2]
    assert score(mcl_wic(*pairs)) == {"MCL-WiC, dev: accuracy": (5, 4 / 5, 3 / 5)}


def test_twsi_is_scored_on_the_pairs_within_each_word(score):
    labelled = [(FISH, 1), (FISH, 1), (FISH, 1), (MUSIC, 2), (MONEY, 1), (RIVER, 1)]
    lines = [f"0\t{text[-4:]}\t{label}\t{text}\r\n" for text, label in labelled]
    rows = score({"Dataset-TWSI-2.csv": "".join([TWSI_HEADINGS, *lines])})
    assert rows == {"TWSI, dev: accuracy": (6 + 1, 6 / 7, 4 / 7)}


def test_edom_counts_the_balanced_homonyms_beside_how_sparing_the_senses_are(score):
    rows = score({"eDom.csv": "word,n,biggest\nbass,2,55.5\nleaf,2,80\nzorb,2,60\nbank,2,81\n"})
    assert rows["eDom: homonyms that are ambiguous"] == (3, 1 / 3, 1)
    # WordNet has one sense for "guitar", "porch", "airport" and "ha". The last two are split here.
    assert rows["WordNet 3.0: one-sense nouns with one sense"] == (4, 2 / 4, 0)
    # Of the 30 words that have a vector and are lemmas in WordNet, most have one main sense.
    assert rows["WordNet 3.0: median main senses of frequent lemmas"].expected[:2] == (30, 1)


def test_chainnet_ranks_the_homonyms_by_ambiguity_and_an_unknown_word_last(score):
    # Ambiguity falls from "bass" over "house" to "bank", and "house" is the most frequent.
    rows = score(chainnet(Bass=2, bank=3, house=1, qzxqzx=1))
    assert rows == {"ChainNet, dev: AUC of ambiguity": (4, 3 / 4, 2 / 4)}


def test_semeval_is_scored_as_a_share_beside_its_own_groups_shuffled(
    score, client, small, tmp_path
):
    uses = "".join(
        f"<bass.n.{at}><TargetSentence>{text}</TargetSentence></bass.n.{at}>"
        for at, text in enumerate([FISH, MUSIC] * 10)
    )
    key = "".join(f"bass.n bass.n.{at} s{at % 2}\n" for at in range(20))
    [row] = score({"bass.n.xml": f"<test>{uses}</test>", "all.key": key, "README": "?"}).values()
    shuffled = client.evaluate_semeval(tmp_path, model=small)[1]
    assert row == (20, 1, shuffled.geometric_mean / 100)


def test_the_calibration_error_weighs_each_bins_gap_by_its_uses():
    # The top bin, which includes 1, has 1.95 for 1 right. The next has 0.65 for 1, and 0.2 for 0.
    confidences, is_right = [1, 0.95, 0.65, 0.2], [False, True, True, False]
    assert calibration_error(confidences, is_right) == pytest.approx((0.95 + 0.35 + 0.2) / 4)
    assert calibration_error([0.75] * 4, [True, True, True, False]) == 0


WORDS = all_words("a", "trout bass bass NOUN bass%fish")
COARSE = coarse("bass/train", (FISH, 0)) | coarse("bass/test", (FISH, 0))
PAIRS = mcl_wic((FISH, FISH, "T"))


@pytest.mark.parametrize(
    ("others", "name", "content"),
    [
        ({}, "a.data.xml", WORDS["a.data.xml"]),
        (WORDS, "a.data.xml", "<corpus><sentence>"),
        (WORDS, "a.data.xml", "<corpus/>"),
        (WORDS, "a.data.xml", WORDS["a.data.xml"].replace("lemma", "lama")),
        (WORDS, "a.gold.key.txt", "d9 bass%fish"),
        (WORDS, "a.gold.key.txt", "d0 caf\udce9"),
        (COARSE, "bass/test.data.txt", "first\ttrout bass"),
        (COARSE, "bass/test.data.txt", "2\ttrout bass"),
        (COARSE, "bass/test.data.txt", ""),
        (COARSE, "bass/test.gold.txt", "0\n1\n"),
        ({}, "dev.en-en.gold", []),
        (PAIRS, "dev.en-en.data", "[{"),
        (PAIRS, "dev.en-en.data", []),
        (PAIRS, "dev.en-en.data", [PAIRS["dev.en-en.data"][0] | {"start1": float("inf")}]),
        (PAIRS, "dev.en-en.gold", {"id": 0}),
        ({}, "Dataset-TWSI-2.csv", "target\tcontext\nbass\ttrout bass"),
        ({}, "Dataset-TWSI-2.csv", TWSI_HEADINGS),
        ({}, "eDom.csv", "word,largest\nbass,55"),
        ({}, "eDom.csv", "word,biggest\nbass,half"),
        ({}, "eDom.csv", "word,biggest\nbass,99"),
        ({}, "chainnet.json", "[" * 5000),
        ({}, "chainnet.json", {"content": [{"wordform": 1}]}),
        ({}, "chainnet.json", chainnet(bass=2)["chainnet.json"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_a_malformed_file_is_named(score, others, name, content):
    with pytest.raises(BadFileError, match=re.escape(name)):
        score(others | {name: content})


def test_a_word_without_its_test_sentences_is_named(score):
    with pytest.raises(BadFileError, match="bass needs both"):
        score(coarse("bass/train", (FISH, 0)))


def test_a_folder_without_a_set_is_told_the_names_of_the_files(score):
    with pytest.raises(InvalidArgumentError, match=r"No file of a set.*\*\.gold\.key\.txt"):
        score({"notes.txt": "Nothing."})
