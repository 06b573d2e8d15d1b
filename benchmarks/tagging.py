"""The speed of telling senses, beside a bare pass of BERT-base over the same sentences."""

import bz2
import random
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.measuring import median_seconds, memory_of_tree, report, timed
from polyseme import Client
from polyseme_services.encoders.interface import Span
from polyseme_services.encoders.loading import DEFAULT, load_transformer
from polyseme_services.runtime.work import core_count
from scripts.encoder.corpora import prose_sentences

_BERT = "google-bert/bert-base-uncased"
_BERT_BATCH = 32
_ROUNDS = 3
_PARAGRAPHS = 150
_FILE_PARAGRAPHS = 1_000
_STATIC_PARAGRAPHS = 3_000
_FIRST_ANSWER = "from polyseme import Client; Client('').disambiguate('bass', 'I caught a bass.')"


def compare_with_bert(text: Path) -> None:
    """Each round has new paragraphs. BERT gets them as sentences, sorted, and already in pieces."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(core_count())
    tokenizer, bert = AutoTokenizer.from_pretrained(_BERT), AutoModel.from_pretrained(_BERT).eval()
    client, paragraphs = Client(""), _paragraphs(text)
    client.disambiguate_text("The bank lent money for a crane.")
    for number in range(_ROUNDS):
        chosen = paragraphs[number * _PARAGRAPHS :][:_PARAGRAPHS]
        sentences = [sentence for paragraph in chosen for sentence in paragraph]
        sentences.sort(key=lambda sentence: len(tokenizer.tokenize(sentence)))
        batches = [
            tokenizer(sentences[at : at + _BERT_BATCH], padding=True, return_tensors="pt")
            for at in range(0, len(sentences), _BERT_BATCH)
        ]
        whole = "\n\n".join(map(" ".join, chosen))
        ours, marks = timed(partial(client.disambiguate_text, whole))
        with torch.inference_mode():
            bert(**batches[0])
            theirs = sum(timed(partial(bert, **batch))[0] for batch in batches)
        words = len(whole.split())
        report(
            f"Tagging {words:,} words, round {number + 1}",
            f"{words / ours:,.0f} words a second, with {len(marks):,} marks; BERT-base "
            f"{words / theirs:,.0f}; {theirs / ours:.1f} times",
        )


def compare_files_with_encoder(text: Path, scratch: Path) -> None:
    """Run `polyseme tag` on a text and on ten times as much, and the bare encoder on the latter."""
    paragraphs, peaks, times = _paragraphs(text), [], []
    for count in (_FILE_PARAGRAPHS, 10 * _FILE_PARAGRAPHS):
        whole = "\n\n".join(map(" ".join, paragraphs[:count]))
        (path := scratch / f"{count}.txt").write_text(whole, encoding="utf-8")
        command = [sys.executable, "-m", "polyseme", "tag", path, "-o", path.with_suffix(".jsonl")]
        start, peak = time.perf_counter(), 0
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                peak = max(peak, memory_of_tree(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(2)
        times.append(len(whole.split()) / (time.perf_counter() - start))
        peaks.append(peak / 1e6)
        report(
            f"tag, {len(whole.split()):,} words",
            f"{times[-1]:,.0f} words a second; {peaks[-1]:,.0f} MB",
        )
    sentences = [sentence for paragraph in paragraphs[:count] for sentence in paragraph]
    network, spans = load_transformer(DEFAULT, True, "en"), [Span(one, 0, 1) for one in sentences]
    rate = len(" ".join(sentences).split()) / timed(partial(network.encode_uses, spans))[0]
    report("The encoder alone", f"{rate:,.0f} words a second; tag keeps {times[-1] / rate:.0%}")


def measure_static(text: Path) -> None:
    client = Client("")
    chosen = _paragraphs(text)[-_STATIC_PARAGRAPHS:]
    texts, sentences = list(map(" ".join, chosen)), [one for some in chosen for one in some]
    words = sum(len(one.split()) for one in texts)
    with threadpool_limits(1):
        tag = partial(client.disambiguate_text_batch, texts, encoder="static")
        first, _ = timed(tag)
        [later] = median_seconds(_ROUNDS, tag)
        report(
            "Tagging with static",
            f"{words / later:,.0f} words a second; first {words / first:,.0f}",
        )
        marks = client.disambiguate_text_batch(sentences, encoder="static")
        uses = [(one.uses[0].word, one.text) for one in marks if one.uses]
        ours, embedding = median_seconds(
            _ROUNDS,
            partial(client.disambiguate_batch, uses, encoder="static"),
            partial(client.embed_batch, [sentence for _, sentence in uses]),
        )
    report(
        f"One word in each of {len(uses):,} sentences, static",
        f"{len(uses) / ours:,.0f} a second, or {embedding / ours:.1f} times embed",
    )


def measure_latency() -> None:
    start = partial(subprocess.run, [sys.executable, "-c", _FIRST_ANSWER], check=True)
    report("From Python's start to a first sense", f"{median_seconds(_ROUNDS, start)[0]:.1f} s")
    one = partial(Client("").disambiguate, "bass", "He caught a bass in the lake before dawn.")
    report("One sentence after that", f"{1000 * median_seconds(101, one)[0]:.1f} ms")


def _paragraphs(path: Path) -> list[list[str]]:
    """Return the sentences of each paragraph in a WikiExtractor file, in a seeded random order."""
    with bz2.open(path, "rt", encoding="utf-8") as lines:
        found = [list(prose_sentences(line.strip())) for line in lines]
    random.Random(0).shuffle(found)
    return list(filter(None, found))
