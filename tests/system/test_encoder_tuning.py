"""The program that tunes the sense encoder, on a tiny model with random weights."""

from dataclasses import replace
from itertools import islice, product

import torch
from safetensors.torch import load_file
from transformers import BertConfig, BertModel, BertTokenizer

from scripts.encoder.material import Material, Sentence, Use
from scripts.encoder.training import ADAPTER, Settings, train

CPU = torch.device("cpu")
CUES = {"bass%1:05:00::": "swims", "bass%1:06:00::": "sounds", "bass%1:13:00::": "tastes"}
GLOSSES = ["= bass: fish", "= bass: guitar", "= bass: food"]


def sentences(*beginnings):
    return [
        Sentence(
            f"{words} bass {cue}", [Use(len(words) + 1, len(words) + 5, "bass", "NOUN", [key])]
        )
        for words, (key, cue) in product(beginnings, CUES.items())
    ]


def random_model(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "=", ":", "a", "the", "big", "bass"]
    words += ["fish", "guitar", "food", *CUES.values()]
    BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def test_a_teacher_learns_from_labels_and_a_student_from_it_even_if_interrupted(tmp_path):
    labelled = sentences("a", "the", "a big")
    material = Material(
        glosses=GLOSSES,
        bare_glosses=GLOSSES,
        synsets={key: n for n, key in enumerate(CUES)},
        semcor=labelled,
        examples=[],
        development=sentences("the big"),
        first_sense_f1=100 / 3,
        unlabelled=[sentence.text for sentence in labelled],
    )
    material.save(tmp_path / "material")
    material = Material.load(tmp_path / "material")
    settings = Settings(
        random_model(tmp_path / "base"), rank=8, learning_rate=0.01, steps=120, round_steps=60
    )

    before, _, after = train(material, settings, tmp_path / "teacher", CPU)
    assert before["f1"] < 50
    assert after["f1"] == 100

    # The student's one label says nothing of the other two senses.
    material = material._replace(semcor=[], examples=labelled[:1])
    settings = replace(settings, teacher=str(tmp_path / "teacher" / ADAPTER), imitated=200, seed=1)
    *_, after = train(material, settings, tmp_path / "whole", CPU)
    assert after["f1"] == 100

    list(islice(train(material, settings, tmp_path / "resumed", CPU), 2))
    steps = [scores["step"] for scores in train(material, settings, tmp_path / "resumed", CPU)]
    assert steps == [60, 120]
    whole, resumed = (load_file(tmp_path / run / ADAPTER) for run in ("whole", "resumed"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)
