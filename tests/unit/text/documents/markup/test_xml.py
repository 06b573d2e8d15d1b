import html

import numpy as np
import pytest

from polyseme import BadFileError
from tests.documents import paragraphs_of, passages_of, placed, random_sentences

TEXT, NOTE = "The heron stood in the shallows.", "It was grey."


@pytest.mark.parametrize(
    "document",
    [
        "<article><contrib-group>A. Writer</contrib-group>"
        '<p>The <italic>heron</italic><xref ref-type="bibr">3</xref> '
        f"stood<fn><p>{NOTE}</p></fn> in the shallows.</p><ref-list>A book.</ref-list></article>",
        '<!DOCTYPE book SYSTEM "absent.dtd" [<!ENTITY bird "heron">]><book><para>The&nbsp;&bird;'
        "<indexterm>birds</indexterm> stood in the shallows.</para><screen>ls -l</screen>"
        f"<note><para>{NOTE}</para></note></book>",
        "<t:TEI><t:teiHeader>An edition.</t:teiHeader>"
        '<t:p>The he<t:lb break="no"/>ron<t:lb/><w>stood</w><w>in</w> '
        "the <choice><sic>shalows</sic><corr>shallows</corr></choice>."
        f"<note>{NOTE}</note></t:p></t:TEI>",
        "<task><cmd><ph>The</ph> <ph>heron</ph> stood in the shallows.</cmd>"
        f"<info>{NOTE}</info></task>",
        "<xliff><unit><source>The <bpt>&lt;b></bpt><g>heron</g> stood in the shallows.</source>"
        f"<target>Der Reiher.</target></unit><unit><source>{NOTE}</source></unit></xliff>",
        '<tmx><header srclang="en-GB"/><tu>'
        '<tuv xml:lang="de"><seg>Der Reiher.</seg></tuv><tuv xml:lang="EN">'
        f'<seg>{TEXT}</seg></tuv></tu><tu><tuv lang="en"><seg>{NOTE}</seg></tuv></tu></tmx>',
        "<rows><id>a17</id><day>2020-01-02 10:00</day>"
        "<said><w>The</w> heron stood in the shallows.</said>"
        "<more><![CDATA[<p>It <b>was</b> grey.</p>]]></more></rows>",
    ],
    ids=["jats", "docbook", "tei", "dita", "xliff", "tmx", "records"],
)
def test_each_vocabulary_gives_its_prose(tmp_path, document):
    assert paragraphs_of(tmp_path, "a.xml", document) == [TEXT, NOTE]


@pytest.mark.parametrize(
    ("root", "one", "other"),
    [
        ("films", "synopsis", "script"),
        ("beers", "style", "remark"),
        ("laws", "code", "permissions"),
        ("book", "synopsis", "history"),
    ],
)
def test_one_vocabularys_names_do_not_hold_in_another(tmp_path, root, one, other):
    document = f"<{root}><{one}>{TEXT}</{one}><{other}>{NOTE}</{other}></{root}>"
    assert paragraphs_of(tmp_path, "a.xml", document) == [TEXT, NOTE]


def test_no_other_file_is_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    document = f'<!DOCTYPE p [<!ENTITY a SYSTEM "{secret.as_uri()}">]><p>{TEXT}&a;</p>'
    assert paragraphs_of(tmp_path, "a.xml", document) == [TEXT]


BOMB = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (f'<!DOCTYPE p [<!ENTITY a0 "{"ha " * 300}">{BOMB}]><p>&a9;</p>', "line 1: entities that"),
        ("<p>\n<b></p>", "line 2: truncated or damaged XML .mismatched tag"),
        ("<p>" * 20_000, "nested over 10,000 deep"),
        ("<p><!--" + "a" * 6_000_000, "a comment of over 4 MiB"),
        ('<?xml version="1.0" encoding="unheard-of"?><p/>', "Save it in UTF-8"),
    ],
    ids=range(5),
)
def test_unreadable_xml_is_named_with_its_cause(tmp_path, document, cause):
    with pytest.raises(BadFileError, match=cause):
        paragraphs_of(tmp_path, "a.xml", document)


@pytest.mark.parametrize("seed", range(3))
def test_any_paragraphs_come_through_on_their_lines(tmp_path, seed):
    random, document, expected = np.random.default_rng(seed), "<any>", []
    forms = ["{} ", "{}\n", "<x>{}</x> ", "<x><y>{}</y></x>\n", "{}<sup>1</sup> ", "{}<!-- a --> "]
    for sentence in random_sentences(seed):
        document += random.choice(["", "\n", "<!--\n-->", "<n>1</n>\n"]) + "<text>Then "
        expected.append((document.count("\n") + 1, sentence))
        words = map(html.escape, sentence.split()[1:])
        document += "".join(random.choice(forms).format(word) for word in words) + "</text>"
    content = f"{document}</any>".encode(["utf-8", "utf-8-sig", "utf-16"][seed])
    assert placed(passages_of(tmp_path, "a.xml", content)) == expected
