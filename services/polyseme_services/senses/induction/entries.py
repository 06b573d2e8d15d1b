"""The task that turns the uses of some terms into their entries."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from polyseme_services.corpus.occurrences import sentences_at
from polyseme_services.corpus.shards import Corpus
from polyseme_services.encoders.interface import Gloss
from polyseme_services.encoders.loading import DEFAULT
from polyseme_services.runtime.arrays import Floats, Mask
from polyseme_services.runtime.work import on_one_core
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.induction.contexts import ContextReader, Contexts
from polyseme_services.senses.induction.grouping import WEIGHTS, Groups, find_groups
from polyseme_services.senses.induction.linking import Dictionary, Link, starter_dictionary
from polyseme_services.senses.induction.naming import Namer, as_written, clearest_first
from polyseme_services.senses.induction.reading import is_usable, read_records
from polyseme_services.senses.induction.termhood import Termhood
from polyseme_services.senses.induction.terms import Terms
from polyseme_services.senses.inventory.balancing import balanced
from polyseme_services.senses.inventory.entries import (
    CORPUS,
    Entry,
    Example,
    FineSense,
    Sense,
)
from polyseme_services.senses.inventory.uses import UseRow
from polyseme_services.text.spelling import untied
from polyseme_services.vectors import model as models
from polyseme_services.vectors.centred import unit

_FEWEST_PLAIN = 14
"""A term with fewer uses in running text than this is not split."""
_LABELLING_SHARE = 0.1
"""A compound with this share of a sense's uses can be its label."""
_CHIEF_SHARE = 0.25
"""One with this share is a better label than the dictionary's."""
_SURE_LINK = 0.8
"""A wrong definition misleads more than none, so a link needs this probability."""
_SURE_LINK_OF_SEVERAL = 0.98
"""A link needs this probability if the term has several senses, since those are often jargon."""
_MOST_COMPOUNDS = 20
_EVEN_SHARE = 0.3
"""Two senses count in full towards ambiguity if the smaller has this share of the uses."""
_LEAST_LOG_ODDS = -6
_MARGIN = 0.01
"""The least distance of an ambiguity's log odds from 0, so that rounding keeps its side."""
_CONTEXT = 300
"""A stored sentence is cut this many characters from its use."""


class TermSenses(NamedTuple):
    """What was found for a term. The `vector` of a fine sense is a row of both arrays here."""

    entry: Entry
    uses: UseRow
    meanings: Floats
    topics: Floats
    is_of_field: bool


@dataclass(frozen=True)
class GroupingTask:
    """The terms with some `numbers`, whose uses are in the files of `records`.

    Attributes:
        folder: The folder of the model, which has the corpus.
        network: The `Encoder.network` that read the uses.
        centre: The point on which the model's unit vectors are centred.
    """

    folder: Path
    network: str
    centre: Floats
    terms: Terms
    numbers: range
    records: Sequence[Path]

    def run(self) -> list[TermSenses]:
        """Find the senses of each term that has uses."""
        with on_one_core():
            return list(self._each_term())

    @cached_property
    def _corpus(self) -> Corpus:
        """The model's corpus."""
        return Corpus(self.folder / models.CORPUS)

    @cached_property
    def _dictionary(self) -> Dictionary | None:
        """The dictionary, if the English network read the uses."""
        return starter_dictionary() if self.network == DEFAULT else None

    @cached_property
    def _namer(self) -> Namer:
        """What names the groups."""
        return Namer(self._corpus, self.terms)

    def _each_term(self) -> Iterator[TermSenses]:
        """Yield the senses of each term that has uses."""
        corpus, model = self._corpus, models.Model(self.folder, "")
        reader = ContextReader(model, self.centre, corpus, self.terms, self._dictionary)
        termhood, grammar = Termhood(corpus, self.terms), grammar_words(model.manifest["language"])
        records = read_records(self.records, self.numbers)
        sentences = sentences_at(corpus, records["shard"], records["sentence"])
        numbers, firsts, counts = np.unique(records["term"], return_index=True, return_counts=True)
        for term, first, count in zip(numbers.tolist(), firsts, counts, strict=True):
            lemma, part = self.terms.lemmas[term], slice(first, first + count)
            usable = is_usable(records[part], [sentence.text for sentence in sentences[part]])
            may_split = int(usable.sum()) >= _FEWEST_PLAIN and len(lemma.encode()) > 1
            places = first + np.flatnonzero(usable | ~usable.any())
            uses = reader.read(term, own := records[places])
            groups = find_groups(uses, WEIGHTS[self.network], may_split and lemma not in grammar)
            spans = zip(places.tolist(), own["start"].tolist(), own["end"].tolist(), strict=True)
            sampled = [_excerpt(Example(*sentences[at]), start, end) for at, start, end in spans]
            senses = self._senses(lemma, uses, groups, sampled)
            entry = balanced(Entry(lemma, _ambiguity(groups, senses), []), senses, sampled)
            members = np.eye(len(senses), dtype=np.float32)[groups.labels].T
            yield TermSenses(
                _numbered(entry),
                UseRow.of(lemma, sampled, uses.portable),
                unit(members @ uses.meanings),
                unit(members @ uses.topics),
                may_split and termhood.is_of_field(term, uses, entry),
            )

    def _senses(
        self, lemma: str, uses: Contexts, groups: Groups, sampled: list[Example]
    ) -> list[Sense]:
        """Make a sense of each group, in their order. An idiom is rare, unless all are idioms."""
        masks = [groups.labels == group for group in range(len(groups.log_odds))]
        are_names = [bool(uses.is_name[mask].mean() > 0.5) for mask in masks]
        links = _links(uses, masks, are_names)
        written, senses = untied(lemma).replace("_", " "), list[Sense]()
        for group, (is_member, link) in enumerate(zip(masks, links, strict=True)):
            words, idiom = self._namer.words(uses, is_member), self._namer.idiom(uses, is_member)
            compounds = self._namer.compounds(uses, is_member)
            places = clearest_first(np.flatnonzero(is_member), groups.clarity, sampled)
            frame, share = (idiom, 1) if idiom else next(iter(compounds.items()), ("", 0))
            share *= len(masks) > 1
            phrase = as_written(frame, (sampled[at] for at in places)) if share else ""
            [(name, _)] = Counter(_form(sampled[at]) for at in places).most_common(1)
            known = self._dictionary if len(masks) > 1 else None
            nouns = sorted(words, key=known.may_be_noun, reverse=True) if known else words
            labels = [
                phrase * (share >= _CHIEF_SHARE),
                link.sense.label if link else "",
                name if are_names[group] and sum(are_names) == 1 else "",
                phrase * (share >= _LABELLING_SHARE),
                *(", ".join(nouns[:size]) for size in (2, 3) if len(masks) > 1),
                written,
                f"{written} {group + 1}",
            ]
            taken = {sense.label for sense in senses}
            label = next(label for label in labels if label and label not in taken)
            if label == phrase:  # The first example should show the compound that names the sense.
                first = min(places, key=lambda at: phrase not in sampled[at].text)
                places = list(dict.fromkeys([first, *places]))
            fine = link.fine if link else FineSense(Gloss([written], ""), 1)
            sense = Sense(
                group + 1,
                link.sense.origin if link else CORPUS,
                label,
                not idiom,
                1,
                None,
                words,
                [fine._replace(part="", is_name=are_names[group], vector=group)],
                wikidata=link.sense.wikidata if link else "",
                uses=places,
                compounds=list(compounds)[: _MOST_COMPOUNDS * (len(masks) > 1)],
            )
            senses.append(sense)
        return senses


def _links(uses: Contexts, masks: Sequence[Mask], are_names: Sequence[bool]) -> list[Link | None]:
    """Link each group to a dictionary sense that fits it, and fits no other group better.

    A group of names gets no ordinary word's sense, as "Windows" gets none of "window".
    """
    if not uses.fits:
        return [None] * len(masks)
    links = [uses.fits.link(np.flatnonzero(mask), is_to_define=True) for mask in masks]
    pairs = zip(links, are_names, strict=True)
    allowed = (link for link, is_name in pairs if link.fine.is_name or not is_name)
    best = {link.sense.number: link for link in sorted(allowed, key=lambda link: link.chance)}
    sure = _SURE_LINK_OF_SEVERAL if len(masks) > 1 else _SURE_LINK
    return [
        one if one.chance > sure and one is best.get(one.sense.number) else None for one in links
    ]


def _ambiguity(groups: Groups, senses: Sequence[Sense]) -> float:
    """Score a term by how surely its main senses differ, and how much the lesser one is used."""
    shares = np.bincount(groups.labels) / len(groups.labels)
    weights = np.sqrt(np.minimum(np.minimum(shares[:, None], shares) / _EVEN_SHARE, 1))
    is_main = np.array([sense.is_main for sense in senses])
    pairs = (groups.log_odds * weights)[np.triu(np.outer(is_main, is_main), 1)]
    if len(pairs):
        return float(expit(max(pairs.max(), _MARGIN)))
    return float(expit(np.clip(groups.nearest_miss, _LEAST_LOG_ODDS, -_MARGIN)))


def _numbered(entry: Entry) -> Entry:
    """Number an entry's senses in their order."""
    senses = [sense._replace(number=number) for number, sense in enumerate(entry.senses, 1)]
    return entry._replace(senses=senses)


def _form(use: Example) -> str:
    """Return a use's word as it is written."""
    return " ".join(use.text[use.start : use.end].split())


def _excerpt(sentence: Example, start: int, end: int) -> Example:
    """Mark a use in its sentence, and cut a very long one down to what stands around the use."""
    first = max(start - _CONTEXT, 0)
    text = sentence.text[first : end + _CONTEXT]
    return sentence._replace(text=text, start=start - first, end=end - first)
