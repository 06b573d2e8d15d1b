"""This module reads sentences from SemCor, from an all-words set and from Wikipedia."""

import bz2
import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from polyseme_services.senses.evaluation.all_words import AS_WRITTEN
from scripts.encoder.material import Sentence, Use, lemma_of, part_of

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"]{2}[.!?])(?<!Mr\.)(?<!Mrs\.) +(?=[A-Z\"])")
_PROSE = re.compile(r"[^<>|={}\[\]]{30,350}[.!?\"]")

Label = tuple[str, str, list[str]]


def semcor(archive: Path, known: Container[str]) -> Iterator[Sentence]:
    """Yield the sentences of NLTK's semcor.zip, with the uses whose sense keys are known."""

    def label(word: ElementTree.Element) -> Label | None:
        keys = [f"{word.get('lemma')}%{sense}" for sense in word.get("lexsn", "").split(";")]
        keys = [key for key in keys if key in known]
        return (lemma_of(keys[0]), part_of(keys[0]), keys) if keys else None

    with ZipFile(archive) as files:
        for name in sorted(name for name in files.namelist() if name.endswith(".xml")):
            for words in ElementTree.fromstring(files.read(name)).iter("s"):
                sentence = _joined((word.text or "", label(word)) for word in words)
                if sentence.uses:
                    yield sentence


def all_words(folder: Path, name: str) -> Iterator[Sentence]:
    """Yield the sentences of a set in the format of Raganato et al. 2017."""
    lines = (folder / f"{name}.gold.key.txt").read_text(encoding="utf-8").splitlines()
    gold = {instance: keys for instance, *keys in map(str.split, lines)}

    def label(word: ElementTree.Element) -> Label | None:
        keys = gold.get(word.get("id", ""))
        return (word.attrib["lemma"], word.attrib["pos"], keys) if keys else None

    for words in ElementTree.parse(folder / f"{name}.data.xml").iter("sentence"):
        yield _joined((word.text or "", label(word)) for word in words)


def wikipedia(path: Path) -> Iterator[str]:
    """Yield the sentences of a WikiExtractor file in bzip2, without headings or markup."""
    with bz2.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            yield from prose_sentences(line.strip())


def prose_sentences(paragraph: str) -> Iterator[str]:
    return filter(_PROSE.fullmatch, _SENTENCE_END.split(paragraph))


def _joined(tokens: Iterable[tuple[str, Label | None]]) -> Sentence:
    """Join a treebank's tokens so that they are cut into the same pieces as ordinary text."""
    text, uses = "", []
    for token, label in tokens:
        text += " " if text and token != "n't" else ""
        start = len(text)
        text += AS_WRITTEN.get(token, token).replace("_", " ")
        if label:
            uses.append(Use(start, len(text), *label))
    return Sentence(text, uses)
