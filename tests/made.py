"""Data that the tests make, and small ways to feed it in."""

import subprocess
from uuid import uuid4

import numpy as np

from polyseme import TextSettings
from polyseme_services.corpus.building import build_corpus
from polyseme_services.geometry.neighbourhood import Neighbourhood
from polyseme_services.runtime.store.sources import Source
from polyseme_services.runtime.this_machine import ThisMachine
from polyseme_services.runtime.work import silent
from polyseme_services.vectors.model import Embedding, Model, write_model
from tests.processes import program

ENCODER = "distilbert/distilbert-base-uncased"

TOPICS = {
    "sea": ["ship", "sail", "harbour", "wave", "anchor", "deck", "tide", "mast"],
    "farm": ["cow", "barn", "wheat", "plough", "field", "hay", "sheep", "tractor"],
    "music": ["violin", "chord", "melody", "piano", "tempo", "choir", "drum", "flute"],
}

GERMAN = """
der die und in den von zu das mit sich des auf für ist im dem nicht ein eine als auch es an
werden aus er hat dass sie nach wird bei einer um am sind noch wie einem über einen so zum war haben
nur oder aber vor zur bis mehr durch man sein wurde sei gift bad brief fast kind rat see tag hand
ball bank arm wind winter hunger finger gold name ring rose sand wolf""".split()  # noqa: SIM905


def topical_text(sentences=1500, seed=0):
    """Each sentence draws its words from one topic."""
    random = np.random.default_rng(seed)
    topics = list(TOPICS.values())
    lines = (" ".join(random.choice(topics[i % len(topics)], 8)) for i in range(sentences))
    return "".join(f"{line.capitalize()}.\n" for line in lines)


def text_with_homonym(topics=30, size=40, sentences=9000, seed=0):
    """Sentences of one topic each, and the topics' words. "crane" belongs to the first two."""
    random = np.random.default_rng(seed)
    groups = np.reshape(invented_words(topics * size, seed), (topics, size)).tolist()
    lines = []
    for number in range(sentences):
        words = random.choice(groups[number % topics], 8).tolist()
        if number % topics < 2 and random.random() < (0.3, 0.15)[number % topics]:
            words[random.integers(8)] = "crane"
        lines.append(" ".join(words).capitalize() + ".\n")
    return "".join(lines), groups


def random_matrix(words, dimensions=16, seed=0):
    return np.random.default_rng(seed).normal(size=(words, dimensions)).astype(np.float32)


def unit(matrix):
    return (matrix / np.linalg.norm(matrix, axis=1, keepdims=True)).astype(np.float32)


def blobs(count=4, each=25, dimensions=12, spread=0.2):
    """Unit vectors around `count` axes, and each one's axis."""
    truth = np.arange(count * each) % count
    noise = random_matrix(len(truth), dimensions) * spread * 2 / np.sqrt(dimensions)
    return unit(np.eye(dimensions)[truth] + noise), truth


def invented_words(count, seed=0):
    """Words of no language."""
    random = np.random.default_rng(seed)
    return ["".join(letters) for letters in random.choice(list("qxzkvjwbp"), (count, 12))]


def vector_lines(words, matrix):
    return [
        " ".join([word, *(f"{x:.6f}" for x in row)])
        for word, row in zip(words, matrix, strict=True)
    ]


def write_vector_file(path, words, matrix):
    lines = [f"{len(words)} {matrix.shape[1]}", *vector_lines(words, matrix)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def source_of(folder, content, name="file.txt"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Source(folder / name, name)


def corpus_of(folder, *sources, **settings):
    """Of `Source`s, or of one file's content."""
    sources = [s if isinstance(s, Source) else source_of(folder, s) for s in sources]
    settings = TextSettings(**{"language": "en", **settings})
    return build_corpus(folder / uuid4().hex, sources, settings, ThisMachine(), silent)


def sentences_of(corpus):
    """Each as its tokens with spaces between."""
    tokens = np.concatenate([shard.tokens() for shard in corpus.shards])
    return " ".join(np.array([*corpus.words, "|"], object)[tokens]).removesuffix(" |").split(" | ")


def topic_gap(words, vectors):
    """How much closer the farthest words of one topic are than the closest of two."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    topic = np.array([[word in members for members in TOPICS.values()] for word in words])
    same, similarities = topic @ topic.T, unit @ unit.T
    return similarities[same].min() - similarities[~same].max()


def model_of(folder, words, matrix, language="", **manifest):
    folder.mkdir(exist_ok=True)
    write_model(folder, Embedding(list(words), matrix), silent, language=language, **manifest)
    return Model(folder, "made")


def neighbourhood(points, centre, precision=np.float32):
    return Neighbourhood.from_offsets(np.arange(len(points)), (points - centre).astype(precision))


def crossing_planes(side=21):
    """Two square grids of spacing 1 that share their middle line, without duplicates."""
    u, v = (np.mgrid[:side, :side] - side // 2).reshape(2, -1)
    return np.unique(np.vstack([np.c_[u, v, 0 * u], np.c_[u, 0 * u, v]]), axis=0).astype(float)


def gram_of(points, centre):
    offsets = (points - centre).astype(np.float32)
    return offsets @ offsets.T


def write_certificate(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *request.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


_SPLINTERS = [
    b"\0",
    b"\xff",
    b"\n",
    b'"',
    b"<",
    b"{{",
    b"[[",
    b"[" * 2000,
    b"9" * 30,
    b"-1",
    b"nan",
]
_SPLINTERS += [b"\\ud800", b"&#xD800;", b"&#99999999999;", b"<![", b"\xff\xff\xff\x7f"]


def damaged_copies(whole, count):
    """Each with up to three changes: a byte altered, or a stretch cut, doubled or spliced in."""
    random = np.random.default_rng(0)
    for _ in range(count):
        data = bytearray(whole)
        for _ in range(random.integers(1, 4)):
            # Half of them near the start, where the headers are.
            at = random.integers(min(len(data), random.choice([300, len(data)])) + 1)
            stretch = slice(at, at + random.choice([1, 1, 4, 50, len(data)]))
            splinter = _SPLINTERS[random.integers(len(_SPLINTERS))]
            choices = random.bytes(1), b"", data[stretch] * 2, splinter
            data[stretch] = choices[random.integers(len(choices))]
        yield bytes(data)
