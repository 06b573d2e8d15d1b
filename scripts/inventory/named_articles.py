"""This module takes names, with a definition and a kind, from the openings of their articles."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from scripts.inventory.articles import Article
from scripts.inventory.lexicon import Lexicon
from scripts.wordnets import WordSense

_BRACKETS = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_TITLE_ENDING = re.compile(r" \(.*\)$|,? (?:Inc|Ltd|Co|plc|Corporation|Company|AG)\.?$")
_DEFINING = re.compile(r"(.{1,160}?),? (?:is|was|are|were) ((?:an?|the|one of) .*)")
_CLAUSE_END = re.compile(r"(?<=[a-z0-9\"]{2})[.;:](?: |$)|, (?:which|who|whose|and is|and was) ")
_COLLECTIVES = {"family", "series", "type", "kind", "member", "line", "brand", "form", "name"}
_OPENS_MODIFIER = FUNCTION_WORDS - {"a", "an", "the", "and", "or", "most", "one", "two", "three"}
_LONGEST_DEFINITION = 160


class Name(NamedTuple):
    written: str
    definition: str
    kind: str
    """This is the noun that heads the definition, such as "company" or "programming language"."""


def names_in(article: Article, lexicon: Lexicon, known: Container[str]) -> Iterator[Name]:
    """Yield the `known` names under which an article's opening defines its subject.

    Those are its title, and any start of the title with which it opens.
    """
    opening = _BRACKETS.sub("", _BRACKETS.sub("", article.opening))
    if "disambiguation" in article.title or not (found := _DEFINING.match(opening)):
        return
    subject, definition = found[1].removeprefix("The "), _CLAUSE_END.split(found[2])[0]
    if len(definition) > _LONGEST_DEFINITION:
        start = definition[:_LONGEST_DEFINITION]
        definition = (
            start.rpartition(",")[0] if "," in start[40:] else start.rpartition(" ")[0] + " …"
        )
    title = _TITLE_ENDING.sub("", article.title)
    aliases = re.findall(
        r"(?:simply|known as|referred to as|or just) \"?([A-Z]\w+)\"?[,)]", article.opening[:200]
    )
    aliases = [alias for alias in aliases if alias in title.split()]
    aliases += [subject] * title.startswith(f"{subject} ")
    if kind := _head(definition, lexicon):
        for written in dict.fromkeys([title, *aliases]):
            lemma = lexicon.lemma(written)
            # An article whose title needs no qualifier is about the name that the dictionary has.
            is_listed = written == article.title and any(
                one.written[0].isupper() for one in lexicon.senses_of(lemma)
            )
            if lemma in known and len(lemma) > 1 and not is_listed and _is_name(written, article):
                yield Name(written, definition, kind)


def _is_name(written: str, article: Article) -> bool:
    """Tell whether an article gives a word its capital in the middle of sentences too."""
    text = " ".join(sentence for sentence, _ in article.sentences)
    found = re.findall(rf"(?<=[a-z,] ){re.escape(written)}\b", text, re.IGNORECASE)
    capitals = sum(one[0].isupper() for one in found)
    return capitals >= 2 and capitals > 0.9 * len(found)


def _head(definition: str, lexicon: Lexicon) -> str:
    """Return the noun, or the compound, that ends a definition's first noun phrase."""
    words, phrase = re.findall(r"[\w'-]+|,", definition)[1:], []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word == "of" and (not phrase or phrase[-1] in _COLLECTIVES):
            phrase = []
        elif word in _OPENS_MODIFIER or _ends_phrase(phrase, word, following, lexicon):
            break
        else:
            phrase.append(word)
    nouns = (_noun("_".join(phrase[-size:]), lexicon) for size in (2, 1))
    return next((noun.written for noun in nouns if noun), "")


def _ends_phrase(phrase: list[str], word: str, following: str, lexicon: Lexicon) -> bool:
    """Tell whether `word` comes after a phrase's head, as "based" does in "a company based in"."""
    if not (phrase and (last := _noun(phrase[-1], lexicon))):
        return False
    if word in (
        ",",
        "and",
        "or",
    ):  # "A singer and actor" ends here, but not "a soul and jazz singer".
        is_person = lexicon.wordnet.synsets[last.synset].file == "noun.person"
        return is_person or following in FUNCTION_WORDS or following.endswith(("ed", "ing"))
    is_verbal = word.endswith(("ed", "ly")) or (
        word.endswith("ing") and not _noun(following, lexicon)
    )
    is_modifier = following in FUNCTION_WORDS and following != "and" and not _noun(word, lexicon)
    return is_verbal or is_modifier or word in ("native", "best", "a", "an", "the")


def _noun(form: str, lexicon: Lexicon) -> WordSense | None:
    """Return a form's commonest sense as a common noun, unless it is more often something else."""
    senses = lexicon.senses_of(form)
    nouns = [one for one in senses if one.part == "NOUN" and one.written.islower()]
    uses = [sum(lexicon.counts[one.key] + 1 for one in group) for group in (nouns, senses)]
    is_noun = nouns and 4 * uses[0] > uses[1]
    return max(nouns, key=lambda one: lexicon.counts[one.key]) if is_noun else None
