import html

import numpy as np
import pytest

from polyseme import BadFileError
from polyseme_services.text.documents.faults import PartlyReadError
from polyseme_services.text.documents.markup.html import visible
from tests.documents import paragraphs_of, passages_of, placed, random_sentences

TEXT = "The heron stood in the shallows."
LINKS = "<li><a href=a>Birds</a><li><a href=b>Fish</a>"


@pytest.mark.parametrize(
    "before",
    [
        "<script>if (a < b) run('</p>')</script\n>",
        "<SCRIPT src=a.js/></SCRIPT><style>p {}</style><title>Site</title>",
        "<script src='a.js'/>",
        "<script-box></script-box><img onload='list.map(a => b)' alt='a > b'>",
        "<nav>Wildlife</nav><div role=navigation>Birds</div><footer>By us.</footer>",
        f"<ul>{LINKS}</ul>",
        "<div class=site-breadcrumbs><a href=/>Home</a> / Waders and other birds</div>",
        "<div class=navheader><table><tr><th>4.2. Herons<tr><td><a href=a>Prev</a></table></div>",
        "<p>Following page: <a rel=next href=b>Egrets</a></p>",
        "<pre>print('Done.')</pre><math><mi>x</mi></math><svg><text>A label.</text></svg>",
        "<p hidden>Unseen.<p style='DISPLAY: none'>Unseen.<i aria-hidden=true>search</i>",
        "<body hidden><div class=has-sidebar><a href=#top></a>",
        "<a href=a>Back</a> | <a href=b><b>Onward</b></a><br>",
        "<sup>",
        "<nav>",
        "<pre>",
        "<title>",
        "<!-- ",
        "</body></html>",
        "<div>" * 3_000 + "</i>" * 3_000,
    ],
    ids=lambda before: before[:20],
)
def test_only_prose_is_read_and_none_is_lost(tmp_path, before):
    assert paragraphs_of(tmp_path, "a.html", f"{before}<p>{TEXT}</p>") == [TEXT]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Call <code>wade()</code> t<b>wi</b>ce", "Call wade() twice"),
        ("Herons<sup><a href=#n>1</a></sup>wade<a href=#m>[2]</a>.", "Herons wade."),
        ("On the 2<sup>nd</sup> of <a href=#d>12</a> days", "On the 2nd of 12 days"),
        ("<ruby>鷺<rp>(</rp><rt>さぎ</rt><rp>)</rp></ruby>が立つ", "鷺が立つ"),
        ("<a href=a>Herons</a> eat <a href=b>sticklebacks</a>.", "Herons eat sticklebacks."),
        ("<a href=a>Only a link</a>", "Only a link"),
    ],
)
def test_a_sentence_reads_as_it_is_shown(markup, text):
    assert placed(visible(f"<p>{markup}</p>", 7)) == [(7, text)]


@pytest.mark.parametrize(
    ("start", "encoding"),
    [("", "utf-8"), ("", "utf-16"), ("<meta charset=windows-1251>", "cp1251")],
)
def test_a_page_is_decoded_as_it_declares(tmp_path, start, encoding):
    assert paragraphs_of(tmp_path, "a.htm", f"{start}<p>Цапля".encode(encoding)) == ["Цапля"]


def test_a_page_in_an_undeclared_encoding_is_refused(tmp_path):
    with pytest.raises(BadFileError, match="not UTF-8"):
        paragraphs_of(tmp_path, "a.htm", "<p>Цапля стояла в воде.".encode("cp1251"))


@pytest.mark.parametrize(
    "text",
    [
        "Where is the heron? Ask {} now!",
        "It was seen by {} in 2020.",
        "Tell {} of the RSPB.",
        'Then {} said "go."',
        "<p>นกกระสายืนอยู่ในน้ำ {} เห็นมัน</p>",
    ],
)
@pytest.mark.parametrize("attribute", ["class='content with-sidebar'", "aria-hidden=true"])
def test_no_guess_removes_a_sentence(text, attribute):
    page = f"<div {attribute}>{text.format('<a href=a>Bo</a>')}</div>"
    assert placed(visible(page)) == [(1, text.format("Bo").strip("</p>"))]


def test_a_list_of_cited_works_is_no_menu():
    title = "How the grey heron came back to the rivers of the north"
    page = f"<ul><li><a href=https://example.org>{title}</a> (talk){LINKS}</ul>"
    assert placed(visible(page))[0] == (1, f"{title} (talk)")


def test_preformatted_text_is_read_unless_it_is_code(tmp_path):
    page = "<h1>Birds</h1>\n<pre class=a>Waders\n\n{}\n</pre>"
    found = placed(passages_of(tmp_path, "a.html", page.format(TEXT.replace(" in", "\n in"))))
    assert found == [(1, "Birds"), (2, "Waders"), (4, TEXT)]
    code = "for (n = 0; n != 9; n++)\n    wade(birds[n]); /* Or fly. */"
    assert paragraphs_of(tmp_path, "a.html", page.format(code)) == ["Birds"]


def test_a_stray_byte_spoils_no_other_word(tmp_path):
    assert paragraphs_of(tmp_path, "a.htm", "Цапля ".encode() + b"\xff") == ["Цапля \ufffd"]


def test_xhtml_is_known_without_its_suffix(tmp_path):
    page = f'<?xml version="1.0"?>\n<html><body><nav>Up</nav><p>{TEXT}&nbsp;</body></html>'
    assert paragraphs_of(tmp_path, "a.xml", page) == [TEXT]


@pytest.mark.parametrize("rest", ["<script>let a", "<style>p {", '<p><a href="b>More.</a>'])
def test_what_swallows_the_rest_of_a_page_is_named(tmp_path, rest):
    passages = passages_of(tmp_path, "a.html", f"<p>{TEXT}</p>\n{rest}")
    assert next(passages).text == TEXT
    with pytest.raises(PartlyReadError, match=r"a\.html, line 2: .* never closed"):
        next(passages)


@pytest.mark.parametrize("seed", range(5))
def test_any_paragraphs_come_through_on_their_lines(tmp_path, seed):
    random, page, expected = np.random.default_rng(seed), "", []
    noise = ["", "\n", "<!--\n-->", "<script>\n</script>", f"<ul>\n{LINKS}</ul>", "<div\n>", "</b>"]
    gaps = [" ", "\n", " <i\n>", "</i> ", " <span hidden>x</span>"]
    for sentence in random_sentences(seed):
        page += "".join(random.choice(noise, 3)) + "<p>"
        expected.append((page.count("\n") + 1, sentence))
        page += "".join(html.escape(word) + random.choice(gaps) for word in sentence.split())
        page += "</p>"
    assert placed(passages_of(tmp_path, "a.html", page.replace("\n", "\r\n"))) == expected
