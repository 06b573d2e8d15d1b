"""Write a small store with the Polyseme that Python imports, and record what it answers.

The archives in this folder come from commit 894ed3d (format 1) and commit 2c91991 (format 2):

    mkdir /tmp/old && git archive 894ed3d clients services | tar -x -C /tmp/old
    PYTHONPATH=/tmp/old/clients/python:/tmp/old/services \\
        python tests/contract/released/write_store.py

Each archive holds the store as `home/`, and the answers as `answers.json`. All words are made up.
The module names below are those of the two commits.
"""

import csv
import json
import os
import tarfile
import tempfile
from contextlib import chdir
from dataclasses import asdict
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import numpy as np

from polyseme import Client

TOPICS = 12
WORDS_IN_A_TOPIC = 25
SENTENCES = 4000
INDEXED_WORDS = 1500


def topic_word(topic, number):
    """Return a made-up word, which is too unlike the others to be taken for a form of one."""
    return "".join("qxzkvjwb"[byte % 8] for byte in sha256(bytes([topic, number])).digest()[:9])


def questions(client, job, folder):
    """Return the questions to ask of the store, by name. `job` is the id of its training."""
    trained, indexed, word = {"model": "trained"}, {"model": "indexed"}, topic_word(3, 0)
    sentence = f"{topic_word(1, 2)} crane {topic_word(1, 5)} {topic_word(1, 9)}"
    indexed_words = [f"w{row}" for row in range(7, INDEXED_WORDS, 250)]

    def features():
        path = client.export_features(folder / "features.csv", top=5, **trained)
        rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
        return [{key: float(row[key]) for key in ("tps_50", "mle_100")} for row in rows]

    return {
        "models": lambda: [one for one in client.models() if one.name != "starter"],
        "prediction": lambda: client.predict_polysemy_batch(["crane", word], **trained),
        "scores": lambda: client.evaluate(**trained),
        "senses": lambda: client.senses("crane", **trained),
        "ranking": lambda: [one.word for one in client.ambiguous(5, **trained)],
        "disambiguation": lambda: client.disambiguate("crane", sentence, **trained).sense.id,
        "examples": lambda: client.examples("crane", **trained),
        "collocations": lambda: client.collocations("crane", 3, **trained),
        "text vector": lambda: client.embed(sentence, **trained),
        "neighbours": lambda: client.neighbours(word, **trained),
        "clustering": lambda: client.clustering("topics", **trained),
        "cluster of a word": lambda: client.cluster_of(word, "topics", **trained),
        "features": features,
        "thesis prediction": lambda: client.predict_polysemy(word, preset="thesis", **trained),
        "thesis scores": lambda: client.evaluate(preset="thesis", **trained),
        "job": lambda: client.job(job),
        "indexed neighbours": lambda: client.neighbours_batch(indexed_words, **indexed),
        "indexed analogy": lambda: client.analogy("w1", "w700", "w1400", **indexed),
        "indexed tps": lambda: client.tps("W1234", **indexed),
    }


def as_json(answer):
    """Turn results into plain dictionaries and lists."""
    return json.loads(json.dumps(answer, default=asdict))


def write_inputs():
    """Write a text in which "crane" belongs to two topics, labels for its words, and vectors."""
    random, lines = np.random.default_rng(0), []
    for line in range(SENTENCES):
        topic = line % TOPICS
        words = [topic_word(topic, number) for number in random.choice(WORDS_IN_A_TOPIC, 8)]
        if topic < 2 and random.random() < (0.3, 0.15)[topic]:
            words[random.integers(8)] = "crane"
        lines.append(" ".join(words).capitalize() + ".\n")
    Path("text.txt").write_text("".join(lines))
    Path("labels.csv").write_text(
        "".join(
            f"{topic_word(topic, number)},{1 + topic % 2 * 2}\n"
            for topic, number in np.ndindex(TOPICS, WORDS_IN_A_TOPIC)
        )
    )
    rows = random.normal(size=(INDEXED_WORDS, 8)).round(2)
    Path("vectors.txt").write_text(
        "".join(f"w{number} {' '.join(map(str, row))}\n" for number, row in enumerate(rows))
    )


def treat_small_models_as_large(format_version):
    """Lower the sizes from which a model gets an index, its parts, and a table of its words."""
    import_module("polyseme_services.index.model").MOST_WORDS_WITHOUT_INDEX = 1000
    if format_version == 2:
        import_module("polyseme_services.index.scann_index")._WORDS_IN_A_PART = 500
        import_module("polyseme_services.index.word_table").MOST_WORDS_WITHOUT_TABLE = 1000


def fill_store(client):
    """Store one of everything, and return the id of the job that trained the model."""
    settings = {"dimensions": 24, "epochs": 15, "threads": 1}
    job = client.wait(client.start_train("text.txt", "trained", labels="labels.csv", **settings))
    client.fit("trained", labels="labels.csv", preset="thesis", sample=200)
    client.cluster(top=301, clusters=TOPICS, name="topics", model="trained")
    client.create_corpus("text.txt", "text")
    client.import_vectors("vectors.txt", "indexed", vectors_only=True)
    return job.id


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main():
    format_version = import_module("polyseme_services.runtime.manifest").FORMAT_VERSION
    target = Path(__file__).resolve().with_name(f"format_{format_version}.tar.xz")
    treat_small_models_as_large(format_version)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["POLYSEME_HOME"] = f"{folder}/home"
        write_inputs()
        job = fill_store(client := Client(""))
        answers = {name: ask() for name, ask in questions(client, job, Path(folder)).items()}
        Path("answers.json").write_text(json.dumps(as_json(answers)))
        with tarfile.open(target, "w:xz") as archive:
            for name in ("home", "answers.json"):
                archive.add(name, filter=without_owner)


if __name__ == "__main__":
    main()
