"""The headings, in lower case, by which the columns of a table of words are known."""

import re

USUAL_WORD_HEADINGS = {
    "word",
    "words",
    "term",
    "terms",
    "token",
    "tokens",
    "phrase",
    "lemma",
    "keyword",
}
"""The headings of a column of words that count before all others."""

_NOUNS = "word term token phrase lemma keyword headword lexeme"
_QUALIFIERS = "search key target source seed query test english"
_OTHERS = (
    "vocab vocabulary terminology glossary wordlist query queries wort wörter begriff begriffe "
    "fachbegriff fachbegriffe stichwort stichwörter suchbegriff suchbegriffe mot mots terme termes "
    "palabra palabras término términos palavra palavras woord woorden слово слова термин термины "
    "単語 用語 キーワード 词语 单词 术语 关键词"
)
_SPELLINGS = ("{0}", "{0}s", "{0}(s)", "{0} list", "{0}_list", "list of {0}s")

WORD_HEADINGS = {
    *(spelling.format(noun) for noun in _NOUNS.split() for spelling in _SPELLINGS),
    *(
        f"{qualifier}{space}{noun}"
        for qualifier in _QUALIFIERS.split()
        for space in " _"
        for noun in ("word", "words", "term", "terms", "phrase", "phrases")
    ),
    *_OTHERS.split(),
}
"""All the headings of a column of words."""
COUNT_HEADINGS = {"count", "counts", "freq", "freqs", "frequency", "frequencies"}
"""The headings of a column that says how often a text has each word."""
ID_HEADINGS = {"id", "ids", "idx", "index", "rank"}
"""The headings of a column that numbers the words."""
ROW_HEADINGS = {"", "id", "index", "no", "nr", "row", "unnamed: 0", "unnamed: 0.1", "unnamed: 0.2"}
"""The headings of the first columns of a table of points, if they name or number its rows."""
_CLASS_HEADING = re.compile(
    r"(.*[ _.-])?(id|label|name|word|class|cluster|target|group|type|kind)(e?s)?"
    r"|species|category|y_(true|pred)"
)


def heads_labels(heading: str) -> bool:
    """Tell whether whole numbers under a heading, such as "class" or "sample_id", are labels."""
    return bool(_CLASS_HEADING.fullmatch(heading))


def titles_a_list(first: str, others: list[str]) -> bool:
    """Tell whether the `first` line of a plain list is a title, as "Keywords:" is.

    It is if it is a heading of words, and ends in a colon or has a capital that most others lack.
    """
    stands_out = first.endswith(":") or (
        first[:1].isupper() and 2 * sum(map(str.islower, others)) > len(others)
    )
    return stands_out and first.lower().rstrip(": ") in WORD_HEADINGS
