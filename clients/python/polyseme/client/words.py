"""The calls that look words up in a model's vectors, in its text, and in WordNet."""

from collections.abc import Iterable

from polyseme.client.base.batches import BatchConnection, only
from polyseme.client.base.documents import sent_document
from polyseme.files import PathLike, Paths, files_under, uploader
from polyseme.messages import to_message, to_result
from polyseme.results.base import Failure, Results
from polyseme.results.words import (
    Collocation,
    Example,
    Neighbour,
    Neighbours,
    Relation,
    Similarity,
    TextVector,
    VectorScore,
)
from polyseme.settings import MAX_BATCH, MAX_NEIGHBOURS_IN_BATCH, MODEL
from polyseme.v1 import corpus_pb2, index_pb2, polysemy_pb2


class WordCalls(BatchConnection):
    """The methods of `Client` that compare words, find them in a text, and score vectors."""

    def neighbours(
        self, word: str, k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> Results[Neighbour]:
        """Find the words whose vectors are nearest to a word's, by cosine.

        Args:
            word: A word or phrase of the model. Its case may differ from the model's.
            k: How many neighbours to find, from 1 to 10,000 and fewer than the model has words. The
                default is 10, or all the other words of a smaller model.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The neighbours, nearest first, without the word itself.

        Raises:
            UnknownWordError: The model lacks the word.
            InvalidArgumentError: `k` is out of range.
            NotFoundError: There is no such model.

        Examples:
            >>> "cello" in [near.word for near in Client().neighbours("violin", k=5)]
            True
        """
        return Results(only(self.neighbours_batch([word], k, model=model, exact=exact)).neighbours)

    def neighbours_batch(
        self, words: Iterable[str], k: int | None = None, *, model: str = MODEL, exact: bool = False
    ) -> Results[Neighbours | Failure]:
        """Find the nearest other words, by cosine, of each of many words.

        Args:
            words: Any number of words or phrases.
            k: How many neighbours to find for each, from 1 to 10,000 and fewer than the model has
                words. The default is 10, or all the other words of a smaller model.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The `Neighbours` of each word, in order, or a `Failure` for one that the model lacks.

        Raises:
            InvalidArgumentError: `k` is out of range.
            NotFoundError: There is no such model.
        """
        request = index_pb2.FindNeighboursRequest
        fitting = MAX_NEIGHBOURS_IN_BATCH // max(to_message(request, k=k).k, 1)
        size = min(max(fitting, 1), MAX_BATCH)
        return self._batch(request, words, size, k=k, model=model, exact=exact)

    def similarity(self, a: str, b: str, *, model: str = MODEL) -> Similarity:
        """Measure how similar two words are, as the cosine of their vectors.

        Args:
            a: A word or phrase of the model.
            b: The word or phrase to compare it with.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The two words as the model spells them, and their cosine.

        Raises:
            UnknownWordError: The model lacks one of the words.
            NotFoundError: There is no such model.

        Examples:
            >>> similarity = Client().similarity
            >>> similarity("violin", "cello").similarity > similarity("violin", "bank").similarity
            True
        """
        return to_result(self._call(index_pb2.MeasureSimilarityRequest, a=a, b=b, model=model))

    def analogy(
        self,
        a: str,
        b: str,
        c: str,
        k: int | None = None,
        *,
        model: str = MODEL,
        exact: bool = False,
    ) -> Results[Neighbour]:
        """Answer "a is to b as c is to what?" with the words nearest to b − a + c.

        Args:
            a: The first word of the known pair, such as "man".
            b: The second word of that pair, such as "king".
            c: The word whose counterpart is sought, such as "woman".
            k: How many answers to give, from 1 to 10,000 and no more than the model has other
                words. The default is 5, or fewer in a smaller model.
            model: The model's name. The default is "starter", which comes with Polyseme.
            exact: Whether to search for neighbours exactly, and not with ScaNN, where the model has
                such an index. False by default.

        Returns:
            The answers, best first, without the three words themselves.

        Raises:
            UnknownWordError: The model lacks one of the words.
            InvalidArgumentError: `k` is out of range.
            NotFoundError: There is no such model.
        """
        return self._list(
            index_pb2.SolveAnalogyRequest, "answers", a=a, b=b, c=c, k=k, model=model, exact=exact
        )

    def complete(self, prefix: str, *, model: str = MODEL) -> list[str]:
        """List up to ten of a model's words that start with a prefix, whatever their case.

        Args:
            prefix: The first letters of a word.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The prefix itself if it is a word, and then matches among the model's first 200,000
                words, in the model's order.

        Raises:
            NotFoundError: There is no such model.
        """
        return list(self._call(index_pb2.CompleteWordRequest, prefix=prefix, model=model).words)

    def examples(
        self, word: str, k: int | None = None, *, model: str = MODEL, in_order: bool = False
    ) -> Results[Example]:
        """Give a concordance: sentences with a word, by sense, from the text of a model.

        Args:
            word: Any word of the text, even one too rare to have a vector, several words in a row,
                or the id of one sense, such as "key#2".
            k: The most sentences to give, from 1 to 1,000; 5 by default. Each sense gets an even
                part of them.
            model: The name of a model that was trained in this store. The default, "starter", comes
                without its text.
            in_order: Whether to give the text's first sentences instead, without their senses.
                False by default.

        Returns:
            The sentences as they were written, each with its file and line. Those that the senses
                were found in come first, with their senses.

        Raises:
            UnknownWordError: The text lacks the word.
            InvalidArgumentError: `k` is out of range.
            NotFoundError: There is no such model.
            MissingDataError: The model has no text.
        """
        fields = {"word": word, "k": k, "model": model, "in_order": in_order}
        return self._list(corpus_pb2.FindExamplesRequest, "examples", **fields)

    def collocations(
        self, word: str, k: int | None = None, *, model: str = MODEL
    ) -> Results[Collocation]:
        """Find the words that stand next to a word more often than by chance, in a model's text.

        Args:
            word: Any word of the text, or several words in a row.
            k: The most collocations to give, from 1 to 1,000; 10 by default.
            model: The name of a model that was trained in this store. The default, "starter", comes
                without its text.

        Returns:
            The pairs, by their count times their pointwise mutual information, highest first.

        Raises:
            UnknownWordError: The text lacks the word.
            InvalidArgumentError: `k` is out of range.
            NotFoundError: There is no such model.
            MissingDataError: The model has no text.
        """
        return self._list(
            corpus_pb2.FindCollocationsRequest, "collocations", word=word, k=k, model=model
        )

    def relations(self, word: str, *, model: str = MODEL) -> Results[Relation]:
        """List an English word's synonyms, antonyms, hypernyms and hyponyms in WordNet.

        Args:
            word: A word that WordNet has, which the model need not have. The id of a sense, such as
                "bass#2", gives the relations of that sense alone.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The related words, each with how near it is to `word` if the model has both.

        Raises:
            UnknownWordError: WordNet lacks the word.
            NotFoundError: There is no such model.
            MissingDataError: The model is of another language than English.
        """
        return self._list(polysemy_pb2.FindRelationsRequest, "relations", word=word, model=model)

    def embed(self, text: str, *, model: str = MODEL) -> TextVector:
        """Give a text a vector, which is the average of its words', weighted by their rarity.

        Args:
            text: A sentence or a document, of under 4 MiB.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            The vector, of unit length, and the words that the model lacks.

        Raises:
            UnknownWordError: The model has none of the text's words.
            NotFoundError: There is no such model.

        Examples:
            >>> vector = Client().embed("She plays the violin.").vector
            >>> round(sum(x * x for x in vector), 3)
            1.0
        """
        return only(self.embed_batch([text], model=model))

    def embed_batch(
        self, texts: Iterable[str], *, model: str = MODEL
    ) -> Results[TextVector | Failure]:
        """Give each of many texts a vector, which is the weighted average of its words'.

        Args:
            texts: Any number of sentences or documents, each of under 4 MiB.
            model: The model's name. The default is "starter", which comes with Polyseme.

        Returns:
            A `TextVector` for each text, in order, or a `Failure` for one with no known word.

        Raises:
            NotFoundError: There is no such model.
        """
        return self._batch(corpus_pb2.EmbedTextsRequest, texts, model=model)

    def embed_document(
        self, path: PathLike, *, model: str = MODEL, text_field: str = ""
    ) -> TextVector:
        """Give the text of a file a vector, as `embed` does.

        Args:
            path: A file of any kind that `train` reads, with up to 4,000,000 characters of text.
            model: The model's name. The default is "starter", which comes with Polyseme.
            text_field: The field or column to read of records and tables. By default it is found.

        Returns:
            The vector, of unit length, with the text that was read and the words that the model
                lacks.

        Raises:
            BadFileError: The file cannot be read, has no text, or has too much.
            UnknownWordError: The model has none of the text's words.
            NotFoundError: There is no such model.
        """
        request = corpus_pb2.EmbedTextsRequest
        with sent_document(path, text_field, self._send, self._progress) as document:
            return only(self._list(request, "results", document=document, model=model))

    def evaluate_vectors(
        self, paths: Paths, *, model: str = MODEL, top: int | None = None
    ) -> Results[VectorScore]:
        """Score a model's vectors on files of analogies, or of word pairs that people have rated.

        Args:
            paths: One or more files or folders. A row holds an analogy, such as `Athens Greece Oslo
                Norway`, or a rated pair, such as `tiger cat 7.35`.
            model: The model's name. The default is "starter", which comes with Polyseme.
            top: How many of the model's first words take part, at least 2; 300,000 by default.

        Returns:
            For each file, a score for each of its sections, and then one for the whole file.

        Raises:
            BadFileError: A file is missing, or holds neither analogies nor rated pairs.
            InvalidArgumentError: `top` is out of range.
            NotFoundError: There is no such model.
        """
        with uploader(self._send, self._progress) as upload:
            files = list(map(upload, files_under(paths)))
            job = self._job(index_pb2.EvaluateVectorsRequest, files=files, model=model, top=top)
        return Results(self._outcome(job).scores)
