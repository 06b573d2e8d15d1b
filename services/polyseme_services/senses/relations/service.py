"""The handler of PolysemyService that reads WordNet's relations."""

import numpy as np

from polyseme.errors import MissingDataError, UnknownWordError, check_range, quoted
from polyseme.v1 import polysemy_pb2 as pb
from polyseme_services.handlers.base import Service
from polyseme_services.handlers.requests import open_model
from polyseme_services.senses.dictionary import wordnet
from polyseme_services.senses.dictionary.wordnet.relations import related_to_synsets, related_words
from polyseme_services.senses.inventory.stored import Listed, inventory_if_any
from polyseme_services.text.spelling import folded
from polyseme_services.vectors.model import Model
from polyseme_services.vectors.queries import cosine, ranks
from polyseme_services.vectors.vocabulary import MAX_WORD_LENGTH


class RelationHandlers(Service):
    """The part of PolysemyService that looks up a word's relations in WordNet."""

    def find_relations(self, request: pb.FindRelationsRequest) -> pb.FindRelationsResponse:
        """List an English word's synonyms, antonyms, hypernyms and hyponyms in WordNet.

        The id of a sense in place of the word narrows them to that sense.
        Where the model has both words, a relation also gets their cosine and the related word's
        rank among the neighbours.
        """
        check_range("The length of `word`", len(request.word.strip()), 1, MAX_WORD_LENGTH)
        model, word = open_model(self.models, request.model), folded(request.word)
        if (language := model.manifest["language"]) not in ("en", ""):
            raise MissingDataError(
                f"{wordnet.NAME} is for English, and model {quoted(model.name)} has the language "
                f"{quoted(language)}. Ask an English model."
            )
        inventory = inventory_if_any(model)
        if inventory and (one := inventory.find_sense(request.word)):
            word, related = one.entry.lemma, _related_to_sense(one)
        elif wordnet.sense_count(word):
            related = related_words(word)
        else:
            raise UnknownWordError(f"{quoted(request.word)} is not in the English {wordnet.NAME}.")
        relations = [
            pb.Relation(relation=relation, word=other)
            for relation, words in related.items()
            for other in words
        ]
        _add_similarities(model, word, relations)
        return pb.FindRelationsResponse(relations=relations)


def _related_to_sense(listed: Listed) -> dict[str, list[str]]:
    """List by relation the words around one sense, and raise if WordNet does not have it."""
    if not (fine := [one for one in listed.sense.fine if one.synset]):
        raise MissingDataError(
            f"The sense {quoted(listed.entry.id_of(listed.sense))} is not in {wordnet.NAME}, and "
            f"so has no relations. Ask for those of the word {quoted(listed.entry.lemma)}."
        )
    lemmas = {one.key.partition("%")[0] for one in fine}
    return related_to_synsets([one.synset for one in fine], lemmas)


def _add_similarities(model: Model, word: str, relations: list[pb.Relation]) -> None:
    """Set each relation's cosine with `word` and its rank among that word's neighbours.

    A relation is left as it is unless the model has both words.
    """
    known = model.vocabulary.folded_rows
    if word in known:
        found = [relation for relation in relations if folded(relation.word) in known]
        rows = np.array([known[folded(relation.word)] for relation in found], np.intp)
        similarities = cosine(model.vectors, np.array(known[word]), rows).tolist()
        places = ranks(model.vectors, known[word], rows).tolist()
        for relation, similarity, rank in zip(found, similarities, places, strict=True):
            relation.similarity, relation.rank = similarity, rank
