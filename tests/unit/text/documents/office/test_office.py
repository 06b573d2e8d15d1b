"""Word, PowerPoint, OpenDocument and EPUB: the documents that are zip files."""

import html
import zipfile
from io import BytesIO

import docx
import numpy as np
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from polyseme import BadFileError
from tests.documents import paragraphs_of, passages_of, placed, random_sentences
from tests.files import written, zipped

TEXT, NOTE = "The heron stood in the shallows.", "It was grey."


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_word_gives_what_is_printed_in_the_body_and_the_notes(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "A running header"
    for style in ("Source Code", "toc 1"):
        document.add_paragraph(
            "left out", document.styles.add_style(style, WD_STYLE_TYPE.PARAGRAPH)
        )
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    markup = (
        f"<w:p {nsdecls('w')}>{run('The he')}<w:del><w:r><w:delText>n</w:delText></w:r></w:del>"
        f"<w:ins>{run('ron')}</w:ins><w:r><w:tab/><w:instrText>PAGEREF a</w:instrText></w:r>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:r><w:Choice>{box}</w:Choice>"
        f"<w:Fallback>{box}</w:Fallback></w:r>{run('stood in the shallows.')}</w:p>"
    )
    document.element.body.insert(2, parse_xml(markup))
    cell = document.add_table(1, 1).cell(0, 0).paragraphs[0]
    cell.add_run("A cell")
    cell.add_run("1").font.superscript = True
    cell.add_run(" unseen").font.hidden = True
    with zipfile.ZipFile(BytesIO(written(document.save))) as package:
        parts = {name: package.read(name) for name in package.namelist()}
    link = b'<Relationship Id="n" Type="a/footnotes" Target="/word/notes.xml"/></Rel'
    listing = "word/_rels/document.xml.rels"
    parts[listing] = parts[listing].replace(b"</Rel", link)
    parts["word/notes.xml"] = f"<w:footnotes><w:p>{run(NOTE)}</w:p></w:footnotes>"
    assert paragraphs_of(tmp_path, "a.docx", zipped(parts)) == [TEXT, "In a box.", "A cell", NOTE]


@pytest.mark.parametrize("seed", range(2))
def test_any_runs_of_word_make_their_numbered_paragraphs(tmp_path, seed):
    random, document, sentences = (
        np.random.default_rng(seed),
        docx.Document(),
        random_sentences(seed),
    )
    for sentence in sentences:
        paragraph = document.add_paragraph()
        for piece in np.split(list(sentence), sorted(random.integers(len(sentence), size=5))):
            paragraph.add_run("".join(piece)).bold = bool(random.integers(2))
    assert placed(passages_of(tmp_path, "a.docx", written(document.save))) == list(
        enumerate(sentences, 1)
    )


def test_slides_come_in_the_order_of_the_show_with_their_notes(tmp_path):
    show, sentences = pptx.Presentation(), np.reshape(random_sentences(0, 33), (11, 3))
    for title, cell, note in sentences[::-1].tolist():
        slide = show.slides.add_slide(show.slide_layouts[5])
        slide.shapes.title.text = title
        slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = cell
        slide.notes_slide.notes_text_frame.text = note
        slide.shapes.clone_placeholder(show.slide_layouts[5].placeholders[2])
        slide.shapes[-1].text = "A footer"
    order = show.element.sldIdLst
    order[:] = order[::-1]
    expected = [(page, text) for page, texts in enumerate(sentences, 1) for text in texts]
    assert placed(passages_of(tmp_path, "a.pptx", written(show.save))) == expected


def test_open_document_gives_what_is_printed(tmp_path):
    content = (
        '<d><style:style style:name="P1" style:parent-style-name="Preformatted_20_Text"/>'
        '<style:style style:name="T1"><style:text-properties style:text-position="super 58%"/>'
        "</style:style><text:tracked-changes><text:p>Deleted.</text:p></text:tracked-changes>"
        "<text:table-of-content><text:p>Herons 1</text:p></text:table-of-content>"
        '<text:p text:style-name="P1">code</text:p><text:p>The<text:s/>he<text:span>ron</text:span>'
        f"<text:note><text:note-citation>1</text:note-citation><text:p>{NOTE}</text:p></text:note>"
        "<office:annotation><text:p>Sure?</text:p></office:annotation> stood in the shallows."
        '<text:span text:style-name="T1">2</text:span></text:p></d>'
    )
    file = zipped({"content.xml": content})
    assert placed(passages_of(tmp_path, "a.odt", file)) == [(1, TEXT), (2, NOTE)]


def test_any_slides_of_open_document_know_their_pages(tmp_path):
    sentences = random_sentences(1)
    slides = (
        f"<draw:page><draw:frame><p>{html.escape(s)}</p></draw:frame></draw:page>"
        for s in sentences
    )
    file = zipped({"content.xml": f"<d>{''.join(slides)}</d>"})
    assert placed(passages_of(tmp_path, "a.odp", file)) == list(enumerate(sentences, 1))


def book(chapters, order, encrypted="font.otf"):
    kind = 'media-type="application/xhtml+xml"'
    items = "".join(f'<item id="{n}" href="../c%20{n}.html" {kind}/>' for n in range(len(chapters)))
    items += f'<item id="nav" href="n.html" properties="nav" {kind}/>'
    spine = "".join(f'<itemref idref="{n}"/>' for n in ["nav", *order])
    return zipped(
        {
            "META-INF/container.xml": '<c xmlns="c"><rootfile full-path="b/b.opf"/></c>',
            "META-INF/encryption.xml": f'<e><CipherReference URI="{encrypted}"/></e>',
            "b/b.opf": f"<p>{items}{spine}</p>",
            "b/n.html": "<p>Contents.</p>",
            **{f"c {n}.html": f"<p>{html.escape(text)}</p>" for n, text in enumerate(chapters)},
        }
    )


def test_a_book_is_read_in_the_order_of_its_spine(tmp_path):
    chapters, order = random_sentences(2), np.random.default_rng(2).permutation(20)
    assert paragraphs_of(tmp_path, "a.epub", book(chapters, order)) == [chapters[n] for n in order]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.epub", book([TEXT], [0], "c%200.html"), "DRM"),
        ("a.odt", zipped({"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(500), "password"),
        ("a.docx", zipped({"other": ""}), "damaged"),
        ("a.pptx", zipped({"_rels/.rels": "<a"}), "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + bytes(500), r"Save it as \.docx"),
        ("a", b"% A draft\n\\documentclass{book}", "LaTeX.*pandoc"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_named_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(BadFileError, match=f"{name} .*{cause}"):
        paragraphs_of(tmp_path, name, content)
