"""The calls that score a model's senses."""

from polyseme.client.base.connection import Connection
from polyseme.errors import InvalidArgumentError
from polyseme.files import Paths, files_under, uploader
from polyseme.results.base import Results
from polyseme.results.senses import PlantedScores, SemevalScore, SenseScore
from polyseme.settings import MODEL, SETS_HINT, sense_set_of
from polyseme.v1 import polysemy_pb2 as pb


class SenseScoreCalls(Connection):
    """The methods of `Client` that score senses on people's labels, or on planted homonyms."""

    def evaluate_planted(
        self, *, model: str, pairs: int | None = None, seed: int = 0
    ) -> PlantedScores:
        """Measure how well homonyms can be found in the text that a model was trained on.

        A job merges pairs of words into artificial homonyms, trains again, and looks for them. It
        takes about as long as `train`, and stores nothing.

        Args:
            model: The name of a model that was trained in this store.
            pairs: The most pairs to merge, from 1 to 1,000; 200 by default.
            seed: The seed of all random choices, from 0 (the default) to 2**31 - 1.

        Returns:
            How well the homonyms were detected, and their uses disambiguated.

        Raises:
            InvalidArgumentError: `pairs` or `seed` is out of range.
            NotFoundError: There is no such model.
            MissingDataError: The model has no text, or too little to plant homonyms in.
        """
        return self._run(pb.EvaluatePlantedRequest, model=model, pairs=pairs, seed=seed).planted

    def evaluate_senses(
        self, paths: Paths, *, model: str = MODEL, encoder: str = ""
    ) -> Results[SenseScore]:
        """Score a model's senses on public sets that people have labelled, beside baselines.

        The sets are the all-words ones, CoarseWSD-20, MCL-WiC in English, TWSI, eDom, ChainNet and
        SemEval-2010. You supply their files, under the names that their makers gave them.

        Args:
            paths: Files of those sets, or folders that hold them. Other files are passed over.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: The encoder that reads the sentences, as for `disambiguate`.

        Returns:
            A row for each measure of each set that was found.

        Raises:
            BadFileError: A path does not exist, or a file is not in its set's format.
            InvalidArgumentError: No set's files are there, or the encoder cannot be used.
            NotFoundError: There is no such model, or the encoder cannot be loaded.
            MissingDataError: The model has no senses.
        """
        if not (found := [path for path in files_under(paths) if sense_set_of(path.name)]):
            raise InvalidArgumentError(f"No file of a set was found. {SETS_HINT}")
        with uploader(self._send, self._progress) as upload:
            files = list(map(upload, found))
            job = self._job(pb.EvaluateSensesRequest, files=files, model=model, encoder=encoder)
        return Results(self._outcome(job).senses)

    def evaluate_semeval(
        self, paths: Paths, *, model: str = MODEL, encoder: str = ""
    ) -> Results[SemevalScore]:
        """Score the grouping that `induce` does on the test data of SemEval-2010 Task 14.

        Args:
            paths: The folder with the words' .xml files and all.key, or those files. Any other .key
                file that covers every instance is scored too.
            model: The model's name. The default is "starter", which comes with Polyseme.
            encoder: The encoder to group with, as for `induce`.

        Returns:
            Polyseme's scores, and then those of the baselines and of any other systems.

        Raises:
            BadFileError: A path does not exist, or a file is not in the task's format.
            InvalidArgumentError: The task's files are missing, or the encoder cannot be used.
            NotFoundError: There is no such model, or the encoder cannot be loaded.
        """
        found = [path for path in files_under(paths) if path.suffix in (".xml", ".key")]
        with uploader(self._send, self._progress) as upload:
            files = list(map(upload, found))
            job = self._job(pb.EvaluateSemevalRequest, files=files, model=model, encoder=encoder)
        return Results(self._outcome(job).semeval)
