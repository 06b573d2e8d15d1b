"""Building a corpus from text files. Each step runs as one task for each shard on disk."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from polyseme.errors import quoted
from polyseme.settings import TextSettings
from polyseme_services.corpus.batches import SavedBatch
from polyseme_services.corpus.boilerplate import remove_boilerplate
from polyseme_services.corpus.phrases import join_phrases
from polyseme_services.corpus.reading import SavedBatches, file_groups, write_batches
from polyseme_services.corpus.repeats import mark_repeats
from polyseme_services.corpus.shards import Corpus, Shard
from polyseme_services.corpus.tokenising import normaliser_for, tokenise
from polyseme_services.corpus.word_counts import WordCounts
from polyseme_services.runtime.compute import Compute, Tasks
from polyseme_services.runtime.store.manifest import write_manifest
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.work import Progress, silent
from polyseme_services.text.documents.reading import can_read_in_process
from polyseme_services.text.language import other_languages
from polyseme_services.text.normalisation import RULES, Normaliser

_SAMPLE_CHARACTERS = 300_000
_MOST_SAMPLED_GROUPS = 100


def build_corpus(
    folder: Path,
    sources: Sequence[Source],
    settings: TextSettings,
    compute: Compute,
    progress: Progress,
) -> Corpus:
    """Turn text files into a corpus in `folder`, and return it.

    The files are read into batches, which lose their boilerplate. The language is detected from a
    sample, unless `settings` give it. Each batch is then tokenised into a shard, frequent phrases
    are joined, the tokens are numbered by frequency, and repeated sentences are marked.

    Raises:
        BadFileError: No file gives a sentence. The message says why.
    """
    scratch = folder / "scratch"
    scratch.mkdir(parents=True)
    vocabulary = WordCounts()
    with closing(compute.tasks()) as tasks:
        saved = _read_files(sources, settings.text_field, scratch, tasks, progress)
        notes = saved.faults.notes()
        notes += remove_boilerplate(saved.batches, saved.files, tasks, progress)
        progress("sampling the text", 0)
        normaliser = normaliser_for(saved.sample, settings.normalisation, settings.language)
        notes += [] if settings.language else _notes_on_languages(saved.sample, normaliser)
        settings = replace(settings, language=normaliser.language)

        shards = [Shard(folder, number) for number in range(len(saved.batches))]
        split = partial(tokenise, normaliser=normaliser)
        work = [(batch.path, shard) for batch, shard in zip(saved.batches, shards, strict=True)]
        sentences = too_short = 0
        for batch, shard, done in zip(
            saved.batches, shards, tasks.map(split, work, "splitting words", progress), strict=True
        ):
            batch.path.unlink()
            shard.number_files_from(batch.first_file)
            vocabulary.adopt(shard, done.words)
            sentences, too_short = sentences + done.sentences, too_short + done.too_short

        if too_short:
            shortest = RULES[settings.normalisation].shortest_sentence
            notes.append(f"Sentences under {shortest} words, left out: {too_short:,}.")
        if not sentences:
            raise saved.faults.nothing_read([source.name for source in sources], notes)

        for number in range(settings.phrase_passes):
            threshold = settings.phrase_threshold * settings.phrase_decay**number
            stage = f"phrases ({number + 1} of {settings.phrase_passes})"
            join_phrases(shards, vocabulary, threshold, scratch, tasks, stage, progress)

    tokens, words = vocabulary.write(folder, shards, progress)
    shutil.rmtree(scratch)
    notes += mark_repeats(folder, shards, len(vocabulary.counts), progress)
    write_manifest(
        folder,
        **asdict(settings),
        files=saved.files,
        shards=len(shards),
        sentences=sentences,
        tokens=tokens,
        words=words,
        notes=notes,
    )
    return Corpus(folder)


def _notes_on_languages(sample: str, normaliser: Normaliser) -> list[str]:
    """Return a note if much of a sample of the text is not in the normaliser's language."""
    language = normaliser.language
    if not language or not (others := other_languages(normaliser.words(sample), language)):
        return []
    return [
        f"The text was read as {quoted(language)}, but much of it is in "
        f"{', '.join(map(quoted, others))}. A model has one language, so train one for each."
    ]


def _read_files(
    sources: Sequence[Source], text_field: str, scratch: Path, tasks: Tasks, progress: Progress
) -> SavedBatches:
    """Read all the files into batches in `scratch`, in parallel, and merge the tasks' results.

    The merged sample is drawn from groups of files that are spread evenly through the corpus.
    """
    groups = file_groups(sources)
    step = -(-len(groups) // _MOST_SAMPLED_GROUPS)
    read = partial(
        write_batches,
        scratch=scratch,
        text_field=text_field,
        is_alone=len(sources) == 1,
        sample_size=_SAMPLE_CHARACTERS // len(groups[::step]),
        progress=progress if len(groups) == 1 else silent,
    )
    parts: Iterable[SavedBatches]
    if len(groups) == 1 and progress is not silent and not all(map(can_read_in_process, sources)):
        parts = [tasks.call(read, groups[0], progress)]
    else:
        parts = tasks.map(read, groups, "reading text", progress)
    merged = SavedBatches()
    for number, part in enumerate(parts):
        merged.batches += [SavedBatch(path, len(merged.files)) for path, _ in part.batches]
        merged.files += part.files
        merged.sample += "" if number % step else f"{part.sample}\n"
        merged.faults.include(part.faults)
    return merged
