"""This command gathers the material for tuning into one file."""

import argparse
from pathlib import Path
from statistics import mean

from scripts.encoder import corpora
from scripts.encoder.dictionary import Dictionary, first_senses, irregular_forms
from scripts.encoder.material import Material


def prepare(data: Path, wikipedia_files: int) -> Material:
    nltk = data / "nltk_data" / "corpora"
    dictionary = Dictionary(data / "oewn" / "english-wordnet-2024.tar.xz")
    synsets, first = dictionary.synsets(), first_senses(nltk / "wordnet.zip")
    development = list(corpora.all_words(data / "wsd", "semeval2007"))
    is_first = [not first.isdisjoint(use.keys) for _, uses in development for use in uses]
    articles = sorted(data.glob("wikipedia/*.bz2"))[:wikipedia_files]
    return Material(
        glosses=dictionary.glosses(),
        bare_glosses=dictionary.bare_glosses(),
        synsets=synsets,
        semcor=list(corpora.semcor(nltk / "semcor.zip", synsets)),
        examples=list(dictionary.examples(irregular_forms(nltk / "wordnet.zip"))),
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
