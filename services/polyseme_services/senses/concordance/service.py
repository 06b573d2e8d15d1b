"""The handler of CorpusService that needs a model's senses."""

from itertools import islice

from polyseme.errors import MissingDataError, UnknownWordError
from polyseme.settings import EXAMPLES
from polyseme.v1 import corpus_pb2 as pb
from polyseme_services.corpus.service import CorpusService, checked_k
from polyseme_services.handlers.requests import open_model
from polyseme_services.senses.inventory.stored import Inventory, Listed, inventory_if_any


class CorpusServiceWithSenses(CorpusService):
    """Gives a word's sentences as a concordance by sense, where the senses have any."""

    def find_examples(self, request: pb.FindExamplesRequest) -> pb.FindExamplesResponse:
        """Return up to k sentences, grouped by sense, of which each sense has an even part.

        If the senses keep fewer than k, the text's first other sentences follow without a sense.
        """
        k = checked_k(request, EXAMPLES)
        inventory = inventory_if_any(open_model(self.models, request.model))
        one = inventory and inventory.find_sense(request.word)
        if not inventory or (request.in_order and not one):
            return super().find_examples(request)
        senses = [one] if one else _senses_with_uses(inventory, request.word)
        kept = [inventory.examples(entry.lemma, sense) for entry, sense, _ in senses]
        turns = sorted((at, place) for place, some in enumerate(kept) for at in range(len(some)))
        found = [
            pb.Example(**kept[place][at]._asdict(), sense=entry.id_of(sense), label=sense.label)
            for place, at in sorted((place, at) for at, place in turns[:k])
            for entry, sense, _ in [senses[place]]
        ]
        if one or len(found) == k:
            return pb.FindExamplesResponse(examples=found)
        try:
            others = super().find_examples(request).examples
        except (MissingDataError, UnknownWordError):
            if not found:
                raise
            return pb.FindExamplesResponse(examples=found)
        shown = {example.text for example in found}
        found += islice((other for other in others if other.text not in shown), k - len(found))
        return pb.FindExamplesResponse(examples=found)


def _senses_with_uses(inventory: Inventory, typed: str) -> list[Listed]:
    """List a word's senses if any has sampled uses or was edited, and else none."""
    try:
        senses = inventory.senses(inventory.find(typed, suggest=False), with_rare=True)
    except UnknownWordError:
        return []
    return senses * any(sense.uses or sense.is_edited for _, sense, _ in senses)
