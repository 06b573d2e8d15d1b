import html
import textwrap

import pytest

from tests.documents import paragraphs_of, passages_of, placed, random_sentences

TEXT = "The heron stood, in the shallows."


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n[WIND]\nANN: <i>The heron stood,</i>\n"
            "2\n00:00:02,000 --> 00:00:03,000\n{\\an8}in the shallows.\n",
            4,
        ),
        (
            "captions",
            "WEBVTT\n\nNOTE left\nout\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
            "<v Ann>The heron<00:01.500> stood,\n\n00:02.000 --> 00:03.000\nThe heron stood,\n"
            "in the shallows.\n",
            8,
        ),
        (
            "a.ass",
            "[Events]\nComment: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,Left out\n"
            "Dialogue: 0,0:00:01.00,0:00:02.00,Main,Ann,0,0,0,,{\\i1}The heron\\Nstood, in the\n"
            "Dialogue: 0,0:00:02.00,0:00:03.00,Main,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
            "Dialogue: 0,0:00:02.00,0:00:03.00,Main,Ann,0,0,0,,shallows.\n",
            3,
        ),
    ],
    ids=["srt", "vtt", "ass"],
)
def test_a_sentence_runs_on_over_cues(tmp_path, name, content, line):
    assert placed(passages_of(tmp_path, name, content.replace("\n", "\r\n"))) == [(line, TEXT)]


@pytest.mark.parametrize("seed", range(3))
def test_a_pause_ends_any_sentence(tmp_path, seed):
    sentences = [sentence.rstrip(".") for sentence in random_sentences(seed)]
    content = "".join(
        f"7\n00:{minute:02}:{second:02},000 --> 00:{minute:02}:{second:02},900\n"
        f"{html.escape(cue)}\n\n"
        for minute, sentence in enumerate(sentences)
        for second, cue in enumerate(textwrap.wrap(sentence, 40))
    )
    assert paragraphs_of(tmp_path, "a.srt", content.encode("utf-8-sig")) == sentences
