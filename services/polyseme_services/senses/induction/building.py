"""Finding a model's senses in the uses of its text. Each step runs as tasks on all cores."""

import json
import shutil
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from polyseme_services.corpus.shards import Corpus
from polyseme_services.encoders.choice import Encoder
from polyseme_services.encoders.loading import STATIC
from polyseme_services.runtime.arrays import Floats, Ints
from polyseme_services.runtime.compute import Compute, Tasks
from polyseme_services.runtime.work import Progress
from polyseme_services.senses.induction.entries import GroupingTask, TermSenses
from polyseme_services.senses.induction.reading import ReadingTask
from polyseme_services.senses.induction.sampling import Sample, draw_sample
from polyseme_services.senses.induction.terms import Terms, find_terms
from polyseme_services.senses.inventory import entries as origins
from polyseme_services.senses.inventory.entries import Entry, Form, Reading
from polyseme_services.senses.inventory.stored import TERMS
from polyseme_services.senses.inventory.succession import FoundSenses
from polyseme_services.senses.inventory.uses import writing_uses
from polyseme_services.senses.static.reference_words import reference_space
from polyseme_services.vectors.model import CORPUS, Model

_USES_IN_A_TASK = 4_000, 12_000
"""Fewer uses are not worth another process, and more would make the progress coarse."""
_TASKS_FOR_A_CORE = 4


def senses_in_text(
    folder: Path,
    model: Model,
    encoder: Encoder,
    compute: Compute,
    progress: Progress,
    only: Collection[str] | None = None,
) -> FoundSenses:
    """Group a sample of each term's uses into senses, and write their vectors into `folder`.

    With `only`, those words get the senses that they would have had, and no others get any.
    """
    progress("sampling uses", 0)
    corpus, scratch = Corpus(model.folder / CORPUS), folder / "scratch"
    terms, centre = find_terms(corpus, len(model)), reference_space(model)[0].centre
    sample = draw_sample(corpus, terms, progress)
    if only is not None:
        is_wanted = np.isin(sample.terms, [terms.numbers.get(word, -1) for word in only])
        sample = Sample._make(column[is_wanted] for column in sample)
    scratch.mkdir(parents=True)
    with closing(compute.tasks(prefers_gpus=bool(encoder.transformer))) as tasks:
        sentences = (sample.shards << 32) + sample.sentences
        cuts, paths = _cuts(sentences, tasks), list[Path]()
        runs = {tuple(run): terms.numbers[form] for form, run in terms.runs.items()}
        reading = []
        for start, stop in cuts:
            paths.append(scratch / f"{start}.npy")
            part = Sample._make(column[start:stop] for column in sample)
            reading.append(
                ReadingTask(model.folder, encoder.name, runs, part, paths[-1], len(cuts) == 1)
            )
        list(tasks.map(ReadingTask.run, reading, "reading uses", progress))
        numbers = np.append(np.sort(sample.terms), len(terms.lemmas))
        grouping = [
            GroupingTask(model.folder, encoder.network, centre, terms, range(*numbers[cut]), paths)
            for cut in map(list, _cuts(numbers[:-1], tasks))
        ]
        found = tasks.map(GroupingTask.run, grouping, "grouping uses", progress)
        entries = _store(folder, found, encoder.name)
    shutil.rmtree(scratch)
    encoders = list(dict.fromkeys([encoder.name, STATIC])) * bool(entries)
    manifest = {"origin": origins.CORPUS, "encoder": encoder.name, "encoders": encoders}
    return FoundSenses(entries, centre, _forms(terms, entries), manifest)


def _cuts(keys: Ints, tasks: Tasks) -> list[tuple[int, int]]:
    """Divide sorted keys into the ranges of some tasks. Equal keys stay together."""
    size = np.clip(len(keys) // (_TASKS_FOR_A_CORE * tasks.size), *_USES_IN_A_TASK)
    count = len(keys) // size or 1
    count += -count % tasks.size * (count > tasks.size)  # So that no core ends up idle.
    starts = keys.searchsorted(keys[:: -(-len(keys) // count) or 1])
    return list(pairwise([*dict.fromkeys(starts.tolist()), len(keys)]))


def _store(folder: Path, found: Iterable[list[TermSenses]], encoder: str) -> list[Entry]:
    """Write the uses, the senses' vectors and the field's terms, and return the entries."""
    entries, of_field, rows = [], [], 0
    vectors = defaultdict[str, list[Floats]](list)
    with writing_uses(folder) as add:
        for part in found:
            add([term.uses for term in part])
            for entry, _, meanings, topics, is_of_field in part:
                entries.append(entry._replace(senses=list(_with_rows_from(rows, entry))))
                of_field += [entry.lemma] * is_of_field
                rows += len(topics)
                for name, own in {encoder: meanings, STATIC: topics}.items():
                    vectors[name].append(own.astype(np.float16))
    for name, parts in vectors.items():
        np.save(folder / f"{name}.npy", np.concatenate(parts))
    (folder / TERMS).write_text(json.dumps(of_field), encoding="utf-8")
    return entries


def _with_rows_from(first: int, entry: Entry) -> Iterator[origins.Sense]:
    """Yield an entry's senses with `first` added to the rows of their vectors."""
    for sense in entry.senses:
        yield sense._replace(fine=[one._replace(vector=first + one.vector) for one in sense.fine])


def _forms(terms: Terms, entries: Iterable[Entry]) -> dict[str, Form]:
    """List each inflected form under its lemma, and each phrase under its first word."""
    lemmas, forms = {entry.lemma for entry in entries}, defaultdict[str, Form](Form)
    for form, number in terms.numbers.items():
        if (lemma := terms.lemmas[number]) not in lemmas:
            continue
        if lemma != form:
            forms[form] = forms[form]._replace(readings=[Reading(lemma)])
        first, _, rest = form.partition("_")
        if rest and len(terms.runs[form]) > 1:
            forms[first] = forms[first]._replace(phrases={**forms[first].phrases, rest: 1})
    return dict(forms)
