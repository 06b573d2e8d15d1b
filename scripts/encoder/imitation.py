"""This module teaches an encoder the vectors of a larger, tuned one, on text without labels."""

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from scripts.encoder.material import Material
from scripts.encoder.model import PADDING, Encoder
from scripts.encoder.tensors import LONGEST_GLOSS, pieces_of

_LONGEST_SENTENCE = 96
_COMMON = 3e-4  # A piece with a greater share of the text, such as a comma, weighs less.
_LABELLED_REPEATS = 3  # These sentences have the genres and the rare senses that Wikipedia lacks.
_BARE_SHARE = 0.25
_PIECES_FOR_EACH_GLOSS = 48


class Imitation:
    def __init__(self, material: Material, student: Encoder, teacher: Encoder) -> None:
        device, tokenizer = student.head.weight.device, student.tokenizer
        self._student, self._teacher = student, teacher
        self._translation = _translation(student, teacher).to(device)
        labelled = [sentence.text for sentence in material.semcor + material.examples]
        self._sentences = torch.cat(
            [pieces_of(material.unlabelled, tokenizer, _LONGEST_SENTENCE)]
            + [pieces_of(labelled, tokenizer, _LONGEST_SENTENCE)] * _LABELLED_REPEATS
        ).to(device)
        self._lengths = (self._sentences != PADDING).sum(1)
        counts = self._sentences[self._sentences != PADDING].bincount(minlength=len(tokenizer))
        self._weights = (_COMMON * counts.sum() / counts).sqrt().clamp(max=1)
        self._glosses = pieces_of(material.glosses, tokenizer, LONGEST_GLOSS).to(device)
        self._bare = pieces_of(material.bare_glosses, tokenizer, LONGEST_GLOSS).to(device)
        with torch.no_grad():
            self._table = teacher.glosses(self._translation[self._glosses])

    def loss(self, size: int) -> Tensor:
        """Return the cosine distance from the teacher on `size` pieces of text, and on glosses."""
        device = self._table.device
        pieces = self._draw(size)
        with torch.no_grad():
            wanted = self._teacher(self._translation[pieces])
        weights = (self._weights[pieces] * (pieces != PADDING))[:, : wanted.shape[1]]
        distances = 1 - cosine_similarity(self._student(pieces), wanted, dim=2)

        # A bare gloss is to get the vector of the full one, since users write no hypernyms.
        synsets = torch.randint(
            len(self._table), (size // _PIECES_FOR_EACH_GLOSS + 1,), device=device
        )
        is_bare = torch.rand(len(synsets), 1, device=device) < _BARE_SHARE
        glosses = self._student.glosses(self._bare[synsets].where(is_bare, self._glosses[synsets]))
        of_glosses = 1 - cosine_similarity(glosses, self._table[synsets]).mean()
        return (distances * weights).sum() / weights.sum() + of_glosses

    def _draw(self, size: int) -> Tensor:
        """Draw sentences of nearly one length, which waste no work on padding."""
        length = int(self._lengths[self._lengths.float().multinomial(1)])
        similar = ((self._lengths - length).abs() <= 1).nonzero()[:, 0]
        chosen = torch.randint(len(similar), (size // length + 1,), device=similar.device)
        return self._sentences[similar[chosen]]


def _translation(student: Encoder, teacher: Encoder) -> Tensor:
    """Return the teacher's id for each of the student's pieces, and PADDING in the last place."""
    ours, theirs = student.tokenizer, teacher.tokenizer
    ids = theirs.get_vocab() | {
        piece: getattr(theirs, f"{role}_id") for role, piece in ours.special_tokens_map.items()
    }
    pieces = ours.convert_ids_to_tokens(range(len(ours)))
    if missing := [piece for piece in pieces if ids.get(piece) is None]:
        raise ValueError(
            f"The teacher lacks {len(missing)} of the student's pieces, such as {missing[0]!r}. "
            "Choose two models with one vocabulary."
        )
    return torch.tensor([*(ids[piece] for piece in pieces), PADDING])
