import inspect
import io
import textwrap

import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from polyseme import BadFileError
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.pdf import lines as pdf_lines
from tests.documents import paragraphs_of, passages_of, placed, random_sentences
from tests.made import corpus_of, sentences_of, source_of

TEXT = "The heron stood in the shallows."
LONG = "The heron stood in the shallows for most of the morning, and then it"


def pdf(*pages, **options):
    """Each page is a list of lines: a text, or a function that draws at a height."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        for number, line in enumerate(page):
            canvas.setFont("Helvetica", 10)
            (line if callable(line) else set_in("Helvetica", 10, line))(canvas, 700 - 12 * number)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def set_in(font, size, text, at=None):
    def draw(canvas, y):
        canvas.setFont(font, size)
        canvas.drawString(72, at or y, text)

    return draw


def marked(canvas, y):
    text = canvas.beginText(72, y)
    for piece, size, rise in ((LONG[:9], 10, 0), ("12", 7, 4), (LONG[9:], 10, 0)):
        text.setFont("Helvetica", size)
        text.setRise(rise)
        text.textOut(piece)
    canvas.drawText(text)


def watermark(canvas, _):
    canvas.rotate(45)
    canvas.drawString(300, 100, "DRAFT")


def picture(canvas, _):
    canvas.drawImage(ImageReader(Image.new("L", (4, 4))), 0, 0, 595, 842)


@pytest.mark.parametrize("columns", [1, 2])
def test_any_paragraphs_run_on_over_lines_columns_and_pages(tmp_path, columns):
    def margins(canvas, document):
        canvas.drawString(72, 800, f"Chapter {'ABCDEFGHIJ'[document.page] * 5} {document.page + 7}")
        canvas.drawString(72, 30, "Printed for the mill. All rights reserved.")
        canvas.drawString(500, 45, f"Page {document.page}")

    width, story, expected = 460 / columns, [], []
    frames = [platypus.Frame(70 + n * width, 70, width, 700) for n in range(columns)]
    for number, sentence in enumerate(random_sentences(columns, 24, (60, 200))):
        for text, size in ((f"Heading {'of' * (number + 1)}"[:22], 14), (sentence, 10)):
            style = ParagraphStyle("", fontSize=size, leading=1.2 * size, spaceBefore=8)
            story.append(platypus.Paragraph(text.replace("&", "&amp;").replace("<", "&lt;"), style))
            expected.append(text)
    template = platypus.PageTemplate(frames=frames, onPage=margins)
    platypus.BaseDocTemplate(file := io.BytesIO(), pageTemplates=[template]).build(story)
    assert paragraphs_of(tmp_path, "a.pdf", file.getvalue()) == expected


def test_contents_code_and_marks_are_no_prose_and_a_footnote_waits(tmp_path):
    content = pdf(
        ["1 Herons 2", "1.1 Wading . . . . . . . . . 2", "1.2 Flight ........... 3"],
        [
            set_in("Helvetica-Bold", 10, "Wading birds"),
            TEXT,
            set_in("Courier", 10, "wade --slowly"),
            marked,
            set_in("Helvetica", 8, "It was grey.", at=200),
        ],
        ["flew off.", watermark],
    )
    assert placed(passages_of(tmp_path, "a.pdf", content)) == [
        (2, "Wading birds"),
        (2, TEXT),
        (2, f"{LONG} flew off."),
        (2, "It was grey."),
    ]


def test_a_broken_word_keeps_its_hyphen_and_runs_on(tmp_path):
    passages = passages_of(tmp_path, "a.pdf", pdf([f"{LONG} van-", "ished."]))
    assert [passage[1:] for passage in passages] == [
        (f"{LONG} van-", True, 1),
        ("ished.", False, 1),
    ]


def test_numbered_headings_and_short_rows_stay_and_end_their_sentences(tmp_path):
    texts = [[f"{n} {name}", "Grey heron", "Little egret"] for n, name in enumerate("ABC", 1)]
    pages = [[set_in("Helvetica", 16, head, at=760), *rows, TEXT] for head, *rows in texts]
    expected = [text for page in texts for text in [*page, TEXT]]
    assert paragraphs_of(tmp_path, "a.pdf", pdf(*pages)) == expected


def test_japanese_lines_run_on(tmp_path):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("HeiseiMin-W3"))
    lines = textwrap.wrap(
        "鷺は朝のあいだ浅瀬にじっと立っていたが、やがて川下へ向かってゆっくりと飛んでいった。", 20
    )
    content = pdf([set_in("HeiseiMin-W3", 10, line) for line in lines])
    assert paragraphs_of(tmp_path, "a.pdf", content) == [" ".join(lines)]


def test_a_typescript_with_only_an_owners_password_is_read(tmp_path):
    content = pdf([set_in("Courier", 10, TEXT)], encrypt=StandardEncryption("", "owner", canCopy=0))
    assert paragraphs_of(tmp_path, "a.pdf", content) == [TEXT]


def test_a_scanned_page_costs_only_itself(tmp_path):
    corpus = corpus_of(tmp_path, source_of(tmp_path, pdf([picture], [TEXT], []), "a.pdf"))
    assert sentences_of(corpus) == ["the heron stood in the shallows"]
    [note] = corpus.manifest["notes"]
    assert "a.pdf, page 1: scanned" in note


@pytest.mark.parametrize(("pages", "height"), [(1, 20), (4, 20), (4, 400)])
def test_a_scan_with_only_a_stamp_is_a_scan(tmp_path, pages, height):
    stamp = set_in("Helvetica", 8, "Lent by the mill's library. Do not copy.", at=height)
    with pytest.raises(PartlyReadError, match="scanned"):
        next(passages_of(tmp_path, "a.pdf", pdf(*[[picture, stamp]] * pages)))


def test_slides_on_a_picture_are_read(tmp_path):
    texts = [TEXT, "Then it flew off.", "The egret stayed."]
    content = pdf(*([picture, text] for text in texts))
    assert [passage.text for passage in passages_of(tmp_path, "a.pdf", content)] == texts


def without_unicode():
    """A font whose glyphs have names of their own, as some programs' subsets do."""
    names = " ".join(f"/g{code}" for code in range(32, 127))
    encoding = f"/Encoding << /Differences [32 {names}] >>".encode()
    return pdf([TEXT]).replace(b"/Encoding /WinAnsiEncoding", encoding)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([TEXT], encrypt="secret"), "is encrypted"),
        (pdf([TEXT])[:300], "from page 1: a truncated or damaged"),
        (without_unicode(), "page 1: set in fonts without a Unicode mapping"),
    ],
    ids=range(3),
)
def test_what_cannot_be_read_is_named_and_gives_no_words(tmp_path, content, cause):
    with pytest.raises(BadFileError, match=cause):
        next(passages_of(tmp_path, "a.pdf", content))


def test_a_page_that_takes_too_long_ends_only_its_own_process(tmp_path, monkeypatch):
    program = tmp_path / "impatient.py"
    program.write_text(inspect.getsource(pdf_lines).replace("A_PAGE = 30", "A_PAGE = 1e-6"))
    monkeypatch.setattr(pdf_lines, "__file__", str(program))
    with pytest.raises(PartlyReadError, match="takes over 30 seconds"):
        next(passages_of(tmp_path, "a.pdf", pdf([LONG] * 50)))
