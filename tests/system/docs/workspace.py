"""Small files under the names that the docs' examples use."""

import gzip
import json

import numpy as np
from reportlab.platypus import Paragraph, SimpleDocTemplate

from polyseme import Client
from polyseme_services.senses.dictionary import wordnet
from tests.made import write_vector_file

TOPICS = (
    "valve heron beam violin wheat senate poem fever orbit bishop football cotton river algebra"
)
TOPICS += " harbour painter infantry oxygen tax monastery"
BANKS = ["The bank lent money.", "We sat on the bank of the river.", "A bass swam by the bank."]


def lay_out(folder, starter):
    def write(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"{line}\n" for line in lines))

    random, client = np.random.default_rng(0), Client("")
    topics = [
        [seed, *(near.word for near in client.neighbours(seed, 39))] for seed in TOPICS.split()
    ]
    topics[0][-1], topics[1][-1], topics[2][-1] = "New_York", "crane", "crane"
    sentences = [
        " ".join(random.choice(topics[n % len(topics)], 8)).replace("_", " ") + "."
        for n in range(4000)
    ]
    write("texts/manual.txt", sentences)
    (folder / "manuals").mkdir()
    for number in range(2):
        paragraphs = [Paragraph(one) for one in sentences[number * 1000 :][:1000]]
        SimpleDocTemplate(str(folder / "manuals" / f"{number}.pdf")).build(paragraphs)
    write("acronyms.csv", ["acronym,long form", "PR,pull request", "PR,public relations"])
    (folder / "more.jsonl.gz").write_bytes(
        gzip.compress(json.dumps({"text": sentences[0]}).encode())
    )
    rows = np.union1d(np.arange(0, 6000, 10), [starter.vocabulary.find("time")])
    write_vector_file(
        folder / "vectors.bin",
        [starter.words[row] for row in rows],
        starter.vectors.matrix[rows, :24],
    )
    words = sorted({word for topic in topics for word in topic})
    write(
        "senses.csv", [f"{word},{count}" for word in words if (count := wordnet.sense_count(word))]
    )

    write("sentences.txt", [f"{sentence} Then the bass left." for sentence in BANKS])
    for name in ("list.txt", "animals.txt"):
        write(name, ["polar bear", "wolf", "fox", "trout", "salmon", "heron", "eagle"])
    write("countries.csv", ["country,capital", "France,Paris", "Japan,Tokyo", "Peru,Lima"])
    for name in ("cloud.csv", "surface.csv"):
        write(name, [f"{x},{y},0" for x, y in 8 * random.random((200, 2))])
    write("questions-words.txt", [": some", " ".join(topics[0][:4])])
    write("msr.csv", ["word1,word2,word3,word4", ",".join(topics[0][:4])])
    write("wordsim353.tsv", [f"valve\t{word}\t{n}" for n, word in enumerate(topics[0][1:9])])
    uses = (
        f"<bank.n.{n}><TargetSentence>{use}</TargetSentence></bank.n.{n}>"
        for n, use in enumerate(BANKS)
    )
    write("semeval2010/bank.n.xml", ["<bank.n.test>", *uses, "</bank.n.test>"])
    write("semeval2010/all.key", [f"bank.n bank.n.{n} {min(n, 1)}" for n in range(len(BANKS))])
    write("data/word-groups/animals.txt", ["wolf", "fox", "trout"])
