"""This module lists the ways to read each written form, and the phrases that each word opens."""

from collections import Counter, defaultdict

from polyseme_services.senses.dictionary.function_words import FUNCTION_WORDS
from polyseme_services.senses.inventory.entries import Form, Reading
from scripts.inventory.grouping import Group, Grouper
from scripts.inventory.kinds import OTHER
from scripts.inventory.lexicon import Lexicon
from scripts.inventory.meanings import Meanings

_READING_DOUBT = 3
_INFLECTED = 0.3
"""About this share of a lemma's uses are in any one of its inflected forms."""
_SAME_MEANING = 0.45
"""A sense of "published" repeats one of "publish" if they are this related."""
_OWN_READING = 0.06
"""A regular inflection, such as "roads", needs this share of its uses to be a word of its own."""

_COMPOUND, _IDIOM, _OTHER_PHRASE = 0.9, 0.7, 0.5
"""Until SemCor shows otherwise, the words of a phrase in a row mean the phrase this often."""
_FIXEDNESS_DOUBT = 3
_LEAST_FIXEDNESS = 0.2
_LONGEST_PHRASE = 6


def list_forms(
    meanings: Meanings,
    groups: dict[str, list[Group]],
    seen: dict[str, Counter[str]],
    lexicon: Lexicon,
    grouper: Grouper,
) -> dict[str, Form]:
    """Return all that needs listing. `seen` has how often each form was read as each lemma."""
    phrases, forms = _phrases(meanings, lexicon), {}
    for form in meanings.forms.keys() | phrases.keys():
        readings = []
        if meanings.forms.get(form, {form: ()}).keys() != {form}:
            shares = _shares(form, meanings, seen.get(form, Counter()))
            for lemma, share in shares.items():
                parts = meanings.forms[form][lemma]
                is_any = parts >= {one.part for one in meanings.fine[lemma]}
                repeated = (
                    _repeated(form, shares, groups, meanings, grouper) if lemma == form else []
                )
                readings.append(Reading(lemma, () if is_any else sorted(parts), share, repeated))
        if readings or form in phrases:
            forms[form] = Form(readings, phrases.get(form, {}))
    return forms


def _shares(form: str, meanings: Meanings, seen: Counter[str]) -> dict[str, float]:
    """Return each lemma's share of a form's uses, the largest first."""
    expected = Counter[str]()
    for one in meanings.of_form(form):
        expected[one.lemma] += (one.tagged + 0.5) * (1 if one.lemma == form else _INFLECTED)
    counts = {
        lemma: seen[lemma] + _READING_DOUBT * n / expected.total() for lemma, n in expected.items()
    }
    shares = {lemma: max(round(n / sum(counts.values()), 3), 0.005) for lemma, n in counts.items()}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def _repeated(
    form: str,
    shares: dict[str, float],
    groups: dict[str, list[Group]],
    meanings: Meanings,
    grouper: Grouper,
) -> list[int]:
    """Return the numbers of a form's own senses that add nothing to those of its other lemmas."""
    others = [lemma for lemma in shares if lemma != form and shares[lemma] > _OWN_READING]
    if not others or form in FUNCTION_WORDS:
        return []
    own = [group for group in groups[form] if not group.fine[0].is_name]
    if (
        shares[form] < _OWN_READING
        and form.startswith(others[0][:-1])
        and form.endswith(("s", "ed", "ing"))
    ):
        return [group.number for group in own]
    if form.endswith("ing"):  # A meeting is a thing of its own, however like "meet" it is.
        own = [group for group in own if not (group.is_main and group.fine[0].part == "NOUN")]
    allowed = set(meanings.of_form(form))
    theirs = [
        group
        for lemma in others
        for group in groups[lemma]
        if group.is_main and not allowed.isdisjoint(group.fine)
    ]
    if not (own and theirs):
        return []
    related = grouper.relatedness(own + theirs)[: len(own), len(own) :].max(axis=1)
    return [group.number for group, most in zip(own, related, strict=True) if most > _SAME_MEANING]


def _phrases(meanings: Meanings, lexicon: Lexicon) -> dict[str, dict[str, float]]:
    """Return, by first word, the rest of each phrase that is worth spotting, and its fixedness."""
    written, tagged = _phrases_in_semcor(meanings, lexicon)
    phrases: dict[str, dict[str, float]] = defaultdict(dict)
    for form in sorted(meanings.forms):
        first, _, rest = form.partition("_")
        fine = [
            one
            for one in meanings.of_form(form)
            if one.listed or (one.is_name and one.label != OTHER)
        ]
        if not (rest and fine) or form.count("_") >= _LONGEST_PHRASE:
            continue
        if first in ("the", "a"):
            usual = 0.0
        elif any(one.part == "NOUN" for one in fine):
            usual = _OTHER_PHRASE if first in FUNCTION_WORDS else _COMPOUND
        else:
            usual = _IDIOM if first in FUNCTION_WORDS else _OTHER_PHRASE
        fixedness = (tagged[form] + _FIXEDNESS_DOUBT * usual) / (written[form] + _FIXEDNESS_DOUBT)
        if usual and all(one.is_name for one in fine):
            fixedness = usual  # The product asks for its capital.
        if fixedness >= _LEAST_FIXEDNESS:
            phrases[first][rest] = round(min(fixedness, _COMPOUND), 1)
    return phrases


def _phrases_in_semcor(meanings: Meanings, lexicon: Lexicon) -> tuple[Counter[str], Counter[str]]:
    """Count how often each phrase's words stand in a row, and how often they have one label."""
    written, tagged = Counter[str](), Counter[str]()
    for text, uses in lexicon.semcor:
        if all(use.part == "VERB" for use in uses):  # In half of SemCor, nothing else has labels.
            continue
        words = text.lower().replace("-", " ").split()
        runs = (
            "_".join(words[at : at + size])
            for size in range(2, _LONGEST_PHRASE)
            for at in range(len(words) - size + 1)
        )
        written.update(run for run in runs if run in meanings.forms)
        tagged.update(
            "_".join(text[use.start : use.end].lower().replace("-", " ").split()) for use in uses
        )
    return written, tagged
