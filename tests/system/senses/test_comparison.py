"""Comparing models that the default encoder has read."""

import random

import pytest

from polyseme import Client, Failure, InvalidArgumentError, MissingDataError

FRAMES = {
    "bird": "The {} crane {} over the marsh with the other birds, and nested in the reeds.",
    "machine": "Workers used a {} crane that {} steel beams at the building site.",
    "violin": "She played the {} violin that {} in the orchestra at the concert.",
    "toast": "The server stores each {} value in a toast table, and {} the rows of the index.",
}
ADJECTIVES = ["old", "new", "big", "small", "tall", "grey", "white", "heavy", "lone", "great"]
VERBS = ["moved", "rose", "turned", "swung", "passed", "stood", "waited", "came"]


def train(folder, name, *frames):
    pick = random.Random(name)
    lines = [
        FRAMES[frame].format(adjective, verb)
        for frame in frames
        for adjective in ADJECTIVES
        for verb in pick.sample(VERBS, 5)
    ]
    (folder / "text.txt").write_text("\n\n".join(lines))
    settings = {"language": "en", "dimensions": 16, "phrase_passes": 0, "threads": 1}
    Client().train(folder / "text.txt", name, vectors_only=True, **settings)
    return Client().fit(name).name


@pytest.fixture(scope="module")
def periods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("periods")
    return (
        train(folder, "earlier", "bird", "violin"),
        train(folder, "later", "bird", "machine", "violin", "toast"),
    )


def test_a_new_meaning_has_the_highest_shift_and_its_shares(client, periods):
    crane, violin, unknown = client.compare(*periods[::-1], words=["violin", "toast", "Crane"])
    assert (crane.word, violin.word) == ("crane", "violin")
    assert crane.shift > 3 * violin.shift
    assert isinstance(unknown, Failure)
    shares = {"marsh" in one.examples[0].text: (one.share, one.other_share) for one in crane.senses}
    assert shares == {
        True: (pytest.approx(0.5, abs=0.1), 1),
        False: (pytest.approx(0.5, abs=0.1), 0),
    }
    assert client.compare(*periods, top=1)[0].word == "crane"


def test_a_model_has_not_shifted_from_itself(client, periods):
    for word in client.compare(periods[1], periods[1]):
        assert word.shift < 0.001
        assert all(sense.share == sense.other_share for sense in word.senses)


def test_jargon_differs_from_general_english_in_either_order(client, periods):
    toast, violin = client.compare(periods[1], words=["violin", "toast"])
    assert toast.word == "toast"
    assert toast.shift > 0.5 > violin.shift
    assert [(sense.share, sense.other_share) for sense in toast.senses][:1] == [(1, 0)]
    [swapped] = client.compare("starter", periods[1], words=["toast"])
    assert (swapped.shift, swapped.senses[-1].other_share) == (toast.shift, 1)


def test_a_shift_from_general_english_leaves_room_for_the_shared_senses(client, periods):
    compared = client.compare(periods[1])
    shared = [sum(min(one.share, one.other_share) for one in word.senses) for word in compared]
    assert max(shared) > 0.9
    assert all(word.shift <= 1.002 - part for word, part in zip(compared, shared, strict=True))


def test_a_number_in_digits_is_not_listed_as_a_word(client, tmp_path):
    lines = [FRAMES["violin"].format(one, verb) for one in ADJECTIVES for verb in VERBS]
    text = "\n\n".join(f"{line[:-1]} for {101 + at} guests." for at, line in enumerate(lines))
    (path := tmp_path / "text.txt").write_text(text)
    client.train(path, "numerals", language="en", dimensions=16, phrase_passes=0, threads=1)
    assert client.senses("hundred", model="numerals").senses
    for other in ("starter", "numerals"):
        words = {one.word for one in client.compare("numerals", other)}
        assert "violin" in words
        assert "hundred" not in words


def test_models_that_cannot_be_compared_are_told_why(client, periods, german):
    with pytest.raises(InvalidArgumentError, match="different languages"):
        client.compare(periods[0], german)
    with pytest.raises(MissingDataError, match="It has no text"):
        client.compare("starter", "starter")
