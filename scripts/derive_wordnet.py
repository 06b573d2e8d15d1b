"""Derive the packaged sense counts from WordNet 3.0, as NLTK distributes it (wordnet.zip)."""

import argparse
import json
import lzma
import zipfile

from polyseme_services.polysemy.wordnet import SUFFIX_RULES, TABLE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    wordnet = zipfile.Path(parser.parse_args().archive, "wordnet/")

    def entries(name: str) -> list[list[str]]:
        lines = (wordnet / name).read_text().splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]

    table = {
        part: {
            "senses": {lemma: int(senses) for lemma, _, senses, *_ in entries(f"index.{part}")},
            "irregular": {form: lemmas for form, *lemmas in entries(f"{part}.exc")},
        }
        for part in SUFFIX_RULES
    }
    TABLE.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":")).encode()))
    TABLE.with_name("LICENSE").write_bytes((wordnet / "LICENSE").read_bytes())


if __name__ == "__main__":
    main()
