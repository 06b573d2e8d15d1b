from itertools import islice, pairwise

import pytest
from nltk.tokenize.punkt import PunktSentenceTokenizer

from polyseme_services.runtime.store.sources import Source
from polyseme_services.text.prose import Prose
from polyseme_services.text.sentences import sentence_starts


def sentences(text, language):
    return [text[start:end] for start, end in pairwise(sentence_starts(text, language))]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "See Fig. 2 by Ode et al. (1999). |It came in May. |Dr. Ode left the U.S. Navy."),
        ("en", '"It bit. |Run!" she cried. |He said "No." |Why? |Node.js is 3.5 years old.'),
        ("en", "It sank.[3] |It rose.² |1. Open the lid. |2. Pour approx. five cups."),
        ("en", "all in lower case. |it still ends. |does it? |yes"),
        ("en", "Ask dr. Ode about vol. II or fig. A here. |It was Bob. |20 came, see Eq. 2."),
        ("en", "We saw carp… |It rained.12 |Then… nothing."),
        ("en", "A heading\n|And its text"),
        ("en", "We saw\xa0modern art. |Bass were ill. |Cats vs. Dogs, Plan A\u2028. |The end"),
        ("de", "Im 19. Jahrhundert kam z.B. Jörg. |„Gut.“ |Siehe Tab. 4 dazu."),
        ("sv", "Se t.ex. Anna. |Bra."),
        ("fr", "« Viens ici ! » |Il vient ? |Oui."),
        ("el", "Τι ώρα είναι; |Μία."),
        ("hi", "वह घर गया। |रात हुई॥ |ठीक"),
        ("ar", "أين البيت؟ |هو هناك."),
        ("ur", "یہ گھر ہے۔ |وہ باغ ہے۔"),
        ("km", "សួស្តី។ |សុខសប្បាយ។"),
        ("zh", "他说：“走吧。”|“好！”|是吗?|见 a.txt 文件。"),
        ("ja", "値は３．５です．|次へ。"),
    ],
)
def test_sentences_end_at_the_bars(language, marked):
    assert sentences(marked.replace("|", ""), language) == marked.split("|")


def test_sentences_of_wikipedia_mostly_end_where_punkt_ends_them(data):
    with Source(data / "wikipedia" / "enwiki-00.txt.bz2", "wiki").open() as stream:
        lines = [line.decode().strip() for line in islice(stream, 1_000)]
    punkt = PunktSentenceTokenizer("\n".join(lines))
    ours, theirs = set(), set()
    for number, line in enumerate(lines):
        ours |= {(number, start) for start in sentence_starts(line, "en")[1:-1]}
        theirs |= {(number, start) for start, _ in punkt.span_tokenize(line) if start}
    assert len(ours & theirs) > 0.9 * len(ours | theirs) > 1_000


@pytest.mark.parametrize(
    ("language", "wrapped", "joined"),
    [
        ("en", "a ther-\n  mostat", "a thermostat"),
        ("en", "a ther\xad\nmostat", "a thermostat"),
        ("en", "a ther¬\nmostat", "a thermostat"),
        ("en", "IN-\nFORMATION", "INFORMATION"),
        ("en", "a blue-\neyed cat", "a blue-eyed cat"),
        ("en", "non-\nEnglish", "non-English"),
        ("en", "the QX-\n400", "the QX-400"),
        ("en", "state-of-the-\nart", "state-of-the-art"),
        ("en", "pre-\nand post-war", "pre- and post-war"),
        ("en", "a comm-\nand", "a command"),
        ("en", "a dash -\nhere", "a dash - here"),
        ("en", "auto-\nvalve or autovalve", "autovalve or autovalve"),
        ("en", "fire-\nwall or fire-wall", "fire-wall or fire-wall"),
        ("de", "Ein-\nund Aus-\ngang", "Ein- und Ausgang"),
        ("zh", "操作系\n统，\n以及\nLinux", "操作系统，以及 Linux"),
    ],
)
def test_wrapped_lines_are_joined(language, wrapped, joined):
    lines = wrapped.splitlines(keepends=True)
    assert Prose(lines, [True] * len(lines), language).text == f"{joined}\n"
