import textwrap

import numpy as np
import pytest

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.wrapping import unwrapped
from tests.made import corpus_of, invented_words, sentences_of

LONG = "the cooling water goes from the tower through a filter and"


def runs_on(*lines):
    return [int(line.runs_on) for line in unwrapped(Passage(0, line) for line in lines)]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["पानी टावर से निकलकर छलनी के रास्ते पंप तक", "पहुँचता है।"], [1, 0]),
        (["هل يمر ماء التبريد من البرج عبر المرشح إلى", "المضخة؟"], [1, 0]),
        (["冷却水从塔里流出来以后先经过过滤器再进入循环水", "泵。", "下一句。"], [1, 0, 0]),
        (["「冷却水は塔を出てからフィルターを通ってポン", "プに入ります。」"], [1, 0]),
        (["น้ำหล่อเย็นไหลออกจากหอผ่านตัวกรอง" * 2, "เข้าสู่ปั๊ม", ""], [1, 0, 0]),
        (["a con-", "denser", "and more"], [1, 0, 0]),
        (["the tempera\xad", "Ture falls."], [1, 0]),
        (["A heading that is long enough and ends in pre-", "", "Text."], [0, 0, 0]),
        (["A heading of over thirty letters", f"Then {LONG} on.", ""], [0, 0, 0]),
        ([LONG, "needs these:", "- a seal that is long enough to wrap", "- oil."], [1, 0, 0, 0]),
        ([f"* {LONG}", "  back again", f"* {LONG}", "* a short one"], [1, 0, 0, 0]),
        ([LONG, f"{LONG} e.g.", "a pump."], [1, 1, 0]),
        ([LONG, "short", LONG, LONG, "short"], [0] * 5),
    ],
    ids=range(13),
)
def test_a_line_runs_on_where_wrapping_broke_it(lines, expected):
    assert runs_on(*lines) == expected


def sentences(seed, count=40):
    random, words = np.random.default_rng(seed), invented_words(2_000, seed)
    return [" ".join(random.choice(words, random.integers(3, 30))) for _ in range(count)]


def wrapped(sentences, width):
    return textwrap.wrap(" ".join(f"{one.capitalize()}." for one in sentences), width)


@pytest.mark.parametrize("width", [50, 72, 110])
def test_wrapping_at_any_width_changes_no_sentence(tmp_path, width):
    text = "\n".join(wrapped(sentences(width), width))
    assert sentences_of(corpus_of(tmp_path, text)) == sentences(width)


@pytest.mark.parametrize(
    "margin",
    ["\n\n{0}\n\n\fPump manual, chapter {0}\n\n", "\nPump manual\nPage {0} of 9\n", "\n- {0} -\n"],
)
def test_the_margins_of_a_pdfs_pages_are_no_part_of_its_sentences(tmp_path, margin):
    lines = wrapped(sentences(0), 70)
    pages = ["\n".join(lines[start : start + 12]) for start in range(0, len(lines), 12)]
    text = "".join(page + margin.format(number) for number, page in enumerate(pages, 1))
    assert sentences_of(corpus_of(tmp_path, text)) == sentences(0)
