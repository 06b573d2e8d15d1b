import numpy as np
import pytest

from tests.documents import passages_of, placed, random_sentences

NO_PROSE = {
    "a.rst": ["::\n\n   wade()\n\n   fly()", ".. code-block:: c\n   :linenos:\n\n   x", ".. _top:"],
    "a.adoc": ["[source,c]\n----\nwade()\n\nfly()\n----", ":toc: left", "image::a.png[]", "// Hm."],
    "a.org": ["#+BEGIN_SRC c\nwade()\n#+END_SRC", ":PROPERTIES:\n:ID: a\n:END:", "#+options: a"],
}


@pytest.mark.parametrize("name", NO_PROSE)
def test_any_sentences_come_through_between_code_and_directives(tmp_path, name):
    random, document, expected = np.random.default_rng(0), "", []
    for sentence in random_sentences(0):
        expected.append((document.count("\n") + 1, sentence))
        document += f"{sentence}\n\n{random.choice(NO_PROSE[name])}\n\n"
    assert placed(passages_of(tmp_path, name, document)) == expected


def test_a_note_and_the_words_before_code_are_prose(tmp_path):
    document = "Call it so:: \n \n  wade()\n\n.. note::\n\n   It flew.\n"
    assert placed(passages_of(tmp_path, "a.rst", document)) == [(1, "Call it so"), (7, "It flew.")]
