"""This module scores a use against its lemma's senses, for the loss and for the development set."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from scripts.encoder.material import PARTS, Material
from scripts.encoder.model import PADDING, Encoder
from scripts.encoder.tensors import LONGEST_GLOSS, Labelled, Senses, pieces_of

SCALE, PRIOR_WEIGHT = 20, 0.5
_RIVALS = 2
_OTHER_LEMMAS_WEIGHT = 0.25
_NEVER = -1e4


def prior(counts: Tensor) -> Tensor:
    """Return what a sense's count in SemCor adds to SCALE times its cosine."""
    return PRIOR_WEIGHT * (counts + 0.5).log()


class Task:
    def __init__(self, material: Material, encoder: Encoder) -> None:
        device, tokenizer = encoder.head.weight.device, encoder.tokenizer
        self._material, self._encoder = material, encoder
        self._senses = Senses(material, device)
        self._development = Labelled(material.development, self._senses, tokenizer)
        self.training = Labelled(material.semcor + material.examples, self._senses, tokenizer)
        self.glosses = pieces_of(material.glosses, tokenizer, LONGEST_GLOSS).to(device)

    def loss(self, sentences: Tensor, table: Tensor) -> Tensor:
        """Return the cross-entropy of the right senses in these training sentences.

        Reading glosses is most of the work. So `table`, which has recent vectors of all glosses,
        picks each use's likeliest rivals, and only those and the right ones are read afresh.
        """
        batch, senses = self.training.batch(sentences), self._senses
        uses = self._encoder.uses(batch.pieces, batch.rows, batch.spans)
        synsets, is_sense = senses.synsets[batch.candidates], batch.candidates != PADDING
        is_gold = batch.candidates == batch.gold[:, None]
        # A use does not count itself. The dictionary's examples favour no sense, and get no prior.
        in_semcor = (batch.sentences < len(self._material.semcor))[:, None]
        priors = prior(senses.counts[batch.candidates] - (is_gold & in_semcor).float()) * in_semcor

        guesses = _scores(uses.detach(), table[synsets]) + priors
        guesses -= torch.empty_like(guesses).exponential_().log()  # Gumbel's noise draws a sample.
        guesses = guesses.masked_fill(~is_sense, _NEVER).masked_fill(is_gold, torch.inf)
        best = guesses.topk(min(1 + _RIVALS, guesses.shape[1])).indices
        read = synsets.gather(1, best)[is_sense.gather(1, best)].unique()

        scores = SCALE * uses @ self._encoder.glosses(self.glosses[read]).T
        columns = torch.searchsorted(read, synsets).clamp(max=len(read) - 1)
        is_read = is_sense & (read[columns] == synsets)
        own = (scores.gather(1, columns) + priors).masked_fill(~is_read, _NEVER)
        # Other lemmas' glosses make a cosine mean the same for every word, even one of one sense.
        others = cross_entropy(scores, torch.searchsorted(read, senses.synsets[batch.gold]))
        return cross_entropy(own, is_gold.int().argmax(1)) + _OTHER_LEMMAS_WEIGHT * others

    @torch.no_grad()
    def evaluate(self, table: Tensor) -> dict[str, float]:
        """Score the development set. A use whose sense the dictionary lacks counts as wrong."""
        senses, sentences = self._senses, self._material.development
        uses = [use for sentence in sentences for use in sentence.uses]
        batch = self._development.batch(torch.arange(len(sentences), device=table.device))
        vectors = self._encoder.uses(batch.pieces, batch.rows, batch.spans)
        scores = _scores(vectors, table[senses.synsets[batch.candidates]])
        scores += prior(senses.counts[batch.candidates])
        is_sense = batch.candidates != PADDING
        parts = torch.tensor([PARTS.index(use.part) for use in uses], device=table.device)
        in_part = is_sense & (senses.parts[batch.candidates] == parts[:, None])
        is_right = is_sense & torch.tensor(
            [
                [senses.keys[number] in use.keys for number in numbers]
                for use, numbers in zip(uses, batch.candidates.tolist(), strict=True)
            ],
            device=table.device,
        )

        def f1(allowed: Tensor) -> float:
            chosen = scores.masked_fill(~allowed, _NEVER).argmax(1, keepdim=True)
            return 100 * is_right.gather(1, chosen).float().mean().item()

        chances = (scores.masked_fill(~in_part, _NEVER).softmax(1) * is_right).sum(1)
        return {
            "f1": f1(in_part),
            "f1_without_part": f1(is_sense),
            "first_sense_f1": self._material.first_sense_f1,
            "log_loss": -chances[(is_right & in_part).any(1)].log().mean().item(),
        }


def _scores(uses: Tensor, candidates: Tensor) -> Tensor:
    return SCALE * torch.einsum("ud,ucd->uc", uses, candidates)
