"""This command gathers the material for tuning into one file."""

import argparse
from pathlib import Path
from statistics import mean

from polyseme_services.encoders.interface import Gloss
from polyseme_services.encoders.tuned.english import gloss_text
from scripts.encoder import corpora
from scripts.encoder.examples import labelled_examples
from scripts.encoder.material import Material
from scripts.wordnets import OEWN, SEMCOR, WORDNET, Oewn, PrincetonWordNet


def prepare(data: Path, wikipedia_files: int) -> Material:
    wordnet, princeton = Oewn(data / OEWN), PrincetonWordNet(data / WORDNET)
    places = {at: place for place, at in enumerate(wordnet.synsets)}
    senses = sorted(wordnet.senses, key=lambda sense: (sense.synset, sense.key))
    synsets, first = {one.key: places[one.synset] for one in senses}, princeton.first_senses()
    glosses = list(map(wordnet.gloss, places))
    development = list(corpora.all_words(data / "wsd", "semeval2007"))
    is_first = [not first.isdisjoint(use.keys) for _, uses in development for use in uses]
    articles = sorted(data.glob("wikipedia/*.bz2"))[:wikipedia_files]
    return Material(
        glosses=list(map(gloss_text, glosses)),
        bare_glosses=[gloss_text(Gloss(one.words[:1], one.definition)) for one in glosses],
        synsets=synsets,
        semcor=list(corpora.semcor(data / SEMCOR, synsets)),
        examples=list(labelled_examples(wordnet, princeton)),
        development=development,
        first_sense_f1=100 * mean(is_first),
        unlabelled=[sentence for path in articles for sentence in corpora.wikipedia(path)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.encoder.prepare", description=__doc__)
    parser.add_argument("data", type=Path, help="has oewn/, nltk_data/, wsd/ and wikipedia/")
    parser.add_argument("material", type=Path, help="the file to write")
    parser.add_argument("--wikipedia-files", type=int, default=5, help="how many of them to read")
    given = parser.parse_args()
    material = prepare(given.data, given.wikipedia_files)
    material.save(given.material)
    print(f"{len(material.glosses):,} synsets, {len(material.unlabelled):,} unlabelled sentences")
    for name in ("semcor", "examples", "development"):
        print(f"{name}: {sum(len(uses) for _, uses in getattr(material, name)):,} uses")


if __name__ == "__main__":
    main()
