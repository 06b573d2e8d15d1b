import numpy as np
import pytest

from polyseme_services.text.documents.faults import PartlyReadError
from tests.documents import paragraphs_of, passages_of

STROKE = "S"
"""The glyph that stretches a word, which writers leave with the name of some other character."""
# A glyph's advance, and the box of its ink. Other glyphs fill their width, as joined letters do.
SHAPES = {
    " ": (300, "0 0 0 0"),
    STROKE: (300, "0 0 300 80"),
    "\u0e31": (0, "-400 700 -100 800"),
    "\u0e48": (0, "-400 850 -100 950"),
    "\u064e": (0, "-400 700 -100 800"),
    "۰": (600, "200 300 400 500"),
}
LETTER = (600, "0 0 600 600")


def drawn(*lines, turn="1 0 0 1 0 0", leading=13):
    """Each line has glyphs from left to right. A number is a gap, in thousandths of an em."""
    glyphs = sorted({glyph for line in lines for glyph in line if isinstance(glyph, str)})
    codes = {glyph: f"<{code:02x}>" for code, glyph in enumerate(glyphs, 65)}
    shapes = [SHAPES.get(glyph, LETTER) for glyph in glyphs]
    shown = (" ".join(codes.get(glyph) or str(-glyph) for glyph in line) for line in lines)
    meanings = " ".join(f"{codes[one]} <{one.encode('utf-16-be').hex()}>" for one in glyphs)
    streams = [
        f"{turn} cm BT /F 10 Tf {leading} TL 72 500 Td "
        + " ".join(f"[{line}] TJ T*" for line in shown)
        + " ET",
        f"begincmap {len(glyphs)} beginbfchar {meanings} endbfchar endcmap",
        *(f"{width} 0 {box} d1" for width, box in shapes),
    ]
    numbers = range(len(glyphs))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/MediaBox[0 0 800 800]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type3/FontMatrix[.001 0 0 .001 0 0]/FirstChar 65/ToUnicode 6 0 R"
        f"/Widths[{' '.join(str(width) for width, _ in shapes)}]"
        f"/Encoding<</Differences[65 {''.join(f'/g{n}' for n in numbers)}]>>"
        f"/CharProcs<<{''.join(f'/g{n} {n + 7} 0 R' for n in numbers)}>>>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{number} 0 obj {one} endobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 800 0"])
@pytest.mark.parametrize("space", [" ", 300])
def test_any_arabic_words_keep_the_order_of_their_ligatures(tmp_path, turn, space):
    random = np.random.default_rng(0)
    letters = ["ب", "س", "م", "ل", "لا", "لأ", "لم", "في"]
    words = [random.choice(letters, random.integers(2, 6)).tolist() for _ in range(12)]
    line = [glyph for word in words for glyph in [space, *word]][:0:-1]
    assert paragraphs_of(tmp_path, "a.pdf", drawn(line, turn=turn)) == [
        " ".join(map("".join, words))
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (["ر", STROKE, STROKE, "ه", "ن"], "نهر"),
        (["ر", "ه", "ن", "\u064e"], "ن\u064eهر"),
        ([*"۱۴۰۵ ", *"دور", 80, *"یم"], "می\u200cرود ۱۴۰۵"),
        ([*"םימב (רופא) Ardea 2.5 הפנא"], "אנפה Ardea 2.5 (אפור) במים"),
        ([*"םימב )רופא( הפנא"], "אנפה (אפור) במים"),
        ([*"it is the הרופא הפנא of the north"], "it is the אנפה אפורה of the north"),
        (["ต", "\u0e31", 400, "\u0e48", -400, "ง"], "ต\u0e31\u0e48ง"),
        (["G", 300, "r", 300, "e", 300, "y", 900, "o", 300, "w", 300, "l"], "Grey owl"),
        ([*"a b c d e"], "a b c d e"),
    ],
    ids=["stroke", "vowel", "persian", "mixed", "brackets", "quoted", "thai", "spaced", "letters"],
)
def test_glyphs_are_read_as_a_reader_would(tmp_path, line, expected):
    assert paragraphs_of(tmp_path, "a.pdf", drawn(line)) == [expected]


def test_widely_set_lines_in_two_directions_run_on(tmp_path):
    full = [*"םידודרה םימב הדמע Ardea cinerea הרופאה הפנאה"]
    content = drawn(full, full, [*".רקובה לכ"], leading=22)
    assert len(paragraphs_of(tmp_path, "a.pdf", content)) == 1


@pytest.mark.parametrize(("end", "hyphen"), [(" ", "\xad"), ("", "")])
def test_a_korean_word_runs_on_if_other_lines_end_in_a_space(tmp_path, end, hyphen):
    full = "왜가리는 아침 내내 얕은 물에 " * 3
    content = drawn([*f"{full}혼자{end}"], [*f"{full}서있"], [*"었다."])
    assert [passage.text for passage in passages_of(tmp_path, "a.pdf", content)] == [
        f"{full}혼자",
        f"{full}서있{hyphen}",
        "었다.",
    ]


@pytest.mark.parametrize("word", ["ءاxملا", "שלום", "\u093fदन"])
def test_a_page_of_impossible_words_is_named_and_not_learned(tmp_path, word):
    with pytest.raises(PartlyReadError, match="or with a wrong one"):
        next(passages_of(tmp_path, "a.pdf", drawn([*f"{word} " * 5])))
