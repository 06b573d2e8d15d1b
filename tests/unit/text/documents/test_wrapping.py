import pytest

from polyseme_services.text.documents.passages import Passage
from polyseme_services.text.documents.wrapping import unwrapped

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
        ([f"| {LONG} |"] * 3 + [""], [0] * 4),
        (["a con¬", "denser"], [1, 0]),
    ],
    ids=range(15),
)
def test_a_line_runs_on_where_wrapping_broke_it(lines, expected):
    assert runs_on(*lines) == expected
