"""The commands that predict how many meanings words have, and that score those predictions."""

from polyseme import Client, InvalidArgumentError
from polyseme.cli.inputs import WordList
from polyseme.cli.options import Preset
from polyseme.cli.output import Output
from polyseme.cli.parsing import FileName


def predict(client: Client, words: WordList, *, preset: Preset = "", model: str) -> Output:
    """Predict whether words are ambiguous, and how many senses a dictionary would list.

    Args:
        preset: Give "thesis" for the thesis's lasso and logistic regression, on its 194 features.
    """
    return client.predict_polysemy_batch(words.require(), model=model, preset=preset)


def evaluate(
    client: Client, *files: FileName, preset: Preset = "", top: int | None = None, model: str
) -> Output:
    """Score a model's predictor or, given files of questions, its vectors.

    Args:
        files: Score the vectors on these files of analogies or of rated pairs of words.
        preset: Give "thesis" to score the thesis's models instead of the usual predictor.
        top: Let only this many of the model's first words take part in the questions. The
            default is {EVALUATED_WORDS}.
    """
    if files and preset == "thesis":
        raise InvalidArgumentError("--preset is for predictors and files for vectors. Drop one.")
    if files:
        return client.evaluate_vectors(files, model=model, top=top)
    if top is not None:
        raise InvalidArgumentError("--top is for files of analogies or rated pairs. Name one.")
    return client.evaluate(model=model, preset=preset)
