"""The edits of one sense. Each makes its changes, and returns a sentence that says what it did."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from polyseme.errors import InvalidArgumentError, check_range, quoted
from polyseme_services.encoders.interface import Gloss
from polyseme_services.runtime.work import T
from polyseme_services.senses.dictionary.function_words import grammar_words
from polyseme_services.senses.editing.changes import Changes
from polyseme_services.senses.inventory.balancing import mass, with_mass
from polyseme_services.senses.inventory.entries import USER, VECTORS, Example, FineSense, Sense
from polyseme_services.senses.inventory.table import SENSE_NEIGHBOURS
from polyseme_services.senses.limits import MAX_DEFINITION_LENGTH, MAX_EXAMPLES, MAX_LABEL_LENGTH
from polyseme_services.vectors.model import Model

_LABEL_WORDS = 3


def add(
    changes: Changes,
    word: str,
    label: str,
    definition: str,
    examples: Sequence[str],
    number: int | None = None,
) -> str:
    """Add a sense of `word` from a label or a definition, and any examples.

    It gets the `number` if one is given, and otherwise the lemma's next.
    """
    lemma, definition = changes.lemma_for(word := word.strip()), checked_definition(definition)
    entry, model = changes.entry(lemma), changes.inventory.model
    label = checked_label(label or opening_of(definition, [one.label for one in entry.senses]))
    changes.check_label(lemma, label)
    check_range("The number of examples", len(examples), 0, MAX_EXAMPLES)
    is_typed_so = not entry.senses or not word.islower()
    written = word if is_typed_so else changes.written(lemma)
    found = [changes.example(lemma, word, text.strip()) for text in examples]
    main = [mass(sense) for sense in entry.senses if sense.is_main]
    prior = sum(main) / len(main) if main else 1
    fine = FineSense(gloss_of(written, label, definition), prior, examples=())
    words = telling_words(model, lemma, [label, definition, *examples], [])
    number = number or changes.new_number(lemma)
    sense = Sense(number, USER, label, True, 1, None, words, [fine], definition=definition)
    changes.put(lemma, [*entry.senses, sense])
    give_examples(changes, lemma, number, found)
    return f"Added {entry.id_of(sense)} ({label})."


def rename(changes: Changes, sense_id: str, label: str | None, definition: str | None) -> str:
    """Give a sense a new label, a new definition, or both."""
    if label is None and definition is None:
        raise InvalidArgumentError("Give a new `label`, a new `definition`, or both.")
    (entry, old), said = changes.sense(sense_id), []
    sense = old
    if label is not None and (label := checked_label(label)) != old.label:
        changes.check_label(entry.lemma, label, old.number)
        sense = sense._replace(label=label)
        said.append(f"Renamed {entry.id_of(old)} from {quoted(old.label)} to {quoted(label)}.")
    if definition is not None and (definition := checked_definition(definition)) != old.meaning:
        sense = sense._replace(definition=definition)
        said.append(f"Changed the definition of {entry.id_of(old)}.")
    if sense.origin == USER:  # Its vector is derived from these words.
        gloss = gloss_of(sense.fine[0].gloss.words[0], sense.label, sense.meaning)
        sense = sense._replace(fine=[sense.fine[0]._replace(gloss=gloss), *sense.fine[1:]])
    if said:
        changes.replace(entry.lemma, sense)
    return " ".join(said)


def merge(changes: Changes, sense_ids: Sequence[str], label: str) -> str:
    """Merge some senses of one lemma into the first of them."""
    found = list(map(changes.sense, sense_ids))
    senses = {entry.id_of(sense): sense for entry, sense in found}
    if len(senses) < 2 or len({entry.lemma for entry, _ in found}) > 1:
        got = quoted(", ".join(sense_ids))
        raise InvalidArgumentError(f"Give two or more different senses of one word; got {got}.")
    (entry, first), (kept, *gone), parts = found[0], senses, list(senses.values())
    numbers = [sense.number for sense in parts]
    if label:
        changes.check_label(entry.lemma, label := checked_label(label), *numbers)
    fine = [one for sense in parts for one in sense.fine]
    is_of_vectors = any(sense.origin == VECTORS for sense in parts)
    if is_of_vectors:  # The naming words stand for all such parts together.
        fine = [FineSense(Gloss([entry.lemma], ""), 1), *(one for one in fine if one.is_by_hand)]
    merged = first._replace(
        origin=VECTORS if is_of_vectors else first.origin,
        label=label or first.label,
        is_main=any(sense.is_main for sense in parts),
        share=None if first.share is None else sum(sense.share or 0 for sense in parts),
        words=list(dict.fromkeys(_in_turn(sense.words for sense in parts)))[:SENSE_NEIGHBOURS],
        fine=fine,
        examples=_in_turn(sense.examples for sense in parts),
        uses=_in_turn(sense.uses for sense in parts),
        compounds=[one for sense in parts for one in sense.compounds],
        definition=next(filter(None, (sense.meaning for sense in parts)), ""),
        is_edited=True,
    )
    others = [sense for sense in entry.senses if sense.number not in numbers]
    merged = with_mass(merged, sum(map(mass, parts)))
    changes.put(entry.lemma, [merged, *others], dict.fromkeys(gone, kept))
    return f"Merged {', '.join(gone)} into {kept} ({merged.label})."


def remove(changes: Changes, sense_id: str) -> str:
    """Remove a sense. Its uses are then left without one."""
    entry, sense = changes.sense(sense_id)
    others = [one for one in entry.senses if one.number != sense.number]
    changes.put(entry.lemma, others, {entry.id_of(sense): ""})
    return f"Removed {entry.id_of(sense)} ({sense.label})."


def move(changes: Changes, sense_id: str, text: str, start: int | None) -> str:
    """Make a sentence an example of a sense, and take it from any other."""
    entry, sense = changes.sense(sense_id)
    example = changes.example(entry.lemma, changes.written(entry.lemma), text, start)
    give_examples(changes, entry.lemma, sense.number, [example])
    return f"Gave {entry.id_of(sense)} ({sense.label}) the example {quoted(text)}."


def give_examples(changes: Changes, lemma: str, number: int, examples: Sequence[Example]) -> None:
    """Let some sentences define a lemma's sense with that `number`, and no other."""
    if not examples:
        return
    sampled, moved = changes.inventory.uses.sentences(lemma), {_use(one): one for one in examples}
    places = [at for at, use in enumerate(sampled) if _use(use) in moved]
    senses = []
    for sense in changes.entry(lemma).senses:
        fine = [
            one._replace(examples=[e for e in one.examples or () if _use(e) not in moved])
            if one.is_by_hand
            else one
            for one in sense.fine
        ]
        shown = [example for example in sense.examples if _use(example) not in moved]
        sense = sense._replace(examples=shown, uses=[at for at in sense.uses if at not in places])
        if sense.number == number:
            if not any(one.is_by_hand for one in fine):
                fine.append(FineSense(fine[0].gloss, mass(sense), "", fine[0].is_name, examples=()))
            at = next(at for at, one in enumerate(fine) if one.is_by_hand)
            defining = [*moved.values(), *(fine[at].examples or ())]
            check_range("The number of a sense's examples", len(defining), 0, MAX_EXAMPLES)
            fine[at] = fine[at]._replace(examples=defining)
            sense = sense._replace(uses=[*places, *sense.uses], is_edited=True)
        senses.append(with_mass(sense._replace(fine=fine), mass(sense)))
    changes.put(lemma, senses)


def checked_label(label: str) -> str:
    """Return a label on one line, or refuse one that is empty or too long."""
    if not (label := " ".join(label.split())):
        raise InvalidArgumentError("A sense needs a `label`, or a `definition` to take one from.")
    check_range("The length of `label`", len(label), 1, MAX_LABEL_LENGTH)
    return label


def checked_definition(definition: str) -> str:
    """Return a definition on one line, or refuse one that is too long."""
    check_range("The length of `definition`", len(definition), 0, MAX_DEFINITION_LENGTH)
    return " ".join(definition.split())


def gloss_of(written: str, label: str, definition: str) -> Gloss:
    """Return the gloss of a sense that a user has described."""
    return Gloss([written, label], definition) if definition else Gloss([written], label)


def telling_words(
    model: Model, lemma: str, texts: Sequence[str], others: Sequence[str]
) -> list[str]:
    """List the model's content words that more of the `texts` have than of the `others`."""
    grammar, rows = grammar_words(model.manifest["language"]), model.vocabulary.rows
    inside, outside = (
        Counter(word for text in some for word in dict.fromkeys(model.normalise(text)))
        for some in (texts, others)
    )
    words = [w for w in inside if w in rows and w not in grammar and not w.startswith(lemma)]
    words.sort(key=lambda word: outside[word] / max(len(others), 1) - inside[word] / len(texts))
    return words[:SENSE_NEIGHBOURS]


def opening_of(definition: str, taken: Sequence[str]) -> str:
    """Return a definition's first words as a label, with more of them if those are `taken`."""
    words, lower = definition.split(), [label.casefold() for label in taken]
    words = words[len(words) > 1 and words[0].lower() in ("a", "an", "the") :]
    sizes = range(_LABEL_WORDS if len(words) > _LABEL_WORDS + 1 else len(words), len(words) + 1)
    labels = [" ".join(words[:size]).rstrip(",;:.")[:MAX_LABEL_LENGTH] for size in sizes]
    whole = [one for one in labels if one.rpartition(" ")[2].lower() not in grammar_words("en")]
    return next((label for label in whole if label.casefold() not in lower), labels[-1])


def _use(example: Example) -> tuple[str, int | None]:
    """Return what tells one use from another: its sentence, and its place in that."""
    return example.text, example.start


def _in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    """Join lists by taking an item from each in turn."""
    return [item for item in chain(*zip_longest(*lists)) if item is not None]
