"""From text files to a corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

from polyseme.errors import BadFileError
from polyseme_services.corpus.language import detect_language
from polyseme_services.corpus.normalisation import RULES, Normaliser
from polyseme_services.corpus.passages import Passage, read_passages
from polyseme_services.corpus.shards import Corpus, Sentence, ShardWriter
from polyseme_services.runtime.manifest import write_manifest
from polyseme_services.runtime.sources import Source
from polyseme_services.runtime.work import Progress

_SAMPLE_CHARACTERS = 3_000_000
_SAMPLE_FILES = 1_000
_UNDECODED = re.compile("[\udc80-\udcff]")


def build_corpus(
    folder: Path, sources: Sequence[Source], normalisation: str, language: str, progress: Progress
) -> Corpus:
    """Stream the files into `folder`. An empty `language` is detected from the text."""
    progress("sampling the text", 0)
    sample = _sample(sources)
    words = Counter(re.findall(r"\w+", sample.lower()))
    language = language or detect_language([word for word, _ in words.most_common()])
    splitter = _sentence_splitter(sample)
    normaliser = Normaliser(normalisation, language)

    folder.mkdir(exist_ok=True)
    files = [source.name for source in sources]
    writer = ShardWriter(folder, files)
    short = 0
    undecodable: list[str] = []
    for number, source in enumerate(sources):

        def report(_: str, fraction: float, done: int = number) -> None:
            progress("reading text", (done + fraction) / len(sources))

        for passage in read_passages(source, report):
            for sentence in _sentences(passage, source.name, splitter):
                if _UNDECODED.search(sentence.text):
                    undecodable.append(f"{sentence.file}, line {sentence.line}")
                if tokens := normaliser.tokens(sentence.text):
                    writer.add(sentence, tokens)
                else:
                    short += 1

    shortest = RULES[normalisation].shortest_sentence
    too_short = f"under {shortest} words" if shortest > 1 else "without words"
    if not writer.sentences:
        cause = f"only sentences {too_short}" if short else "no text"
        raise BadFileError(f"{', '.join(files[:3])}: found {cause}.")
    notes = [f"Sentences {too_short}, left out: {short:,}."] if short else []
    if undecodable:
        notes.append(
            f"Sentences with bytes that are not UTF-8: {len(undecodable):,}, first in "
            f"{undecodable[0]}. Their words are split at those bytes; save the file as UTF-8."
        )
    counts = writer.finish()
    write_manifest(
        folder,
        normalisation=normalisation,
        language=language,
        files=files,
        shards=writer.shards,
        sentences=writer.sentences,
        tokens=int(counts.sum()),
        words=len(counts),
        notes=notes,
    )
    return Corpus(folder)


def _sample(sources: Sequence[Source]) -> str:
    """The start of each file, in equal shares."""
    chosen = sources[:: len(sources) // _SAMPLE_FILES + 1]
    texts = []
    for source in chosen:
        room = _SAMPLE_CHARACTERS // len(chosen)
        for passage in read_passages(source):
            texts.append(passage.text[:room])
            if (room := room - len(passage.text)) <= 0:
                break
    return "\n".join(texts)


def _sentence_splitter(sample: str) -> PunktSentenceTokenizer:
    """Punkt (Kiss and Strunk 2006), which learns the corpus's own abbreviations."""
    return PunktSentenceTokenizer(PunktTrainer(sample).get_params() if sample.split() else None)


def _sentences(passage: Passage, file: str, splitter: PunktSentenceTokenizer) -> Iterator[Sentence]:
    line, counted = passage.line, 0
    for start, end in splitter.span_tokenize(passage.text):
        line += passage.text.count("\n", counted, start)
        counted = start
        yield Sentence(" ".join(passage.text[start:end].split()), file, line)
