"""The commands that repeat the thesis's work: its features, and its studies."""

import json
from typing import Annotated

from cyclopts import Parameter

from polyseme import Client, settings
from polyseme.cli.inputs import WordList
from polyseme.cli.options import FileNames
from polyseme.cli.output import Output, saved_file
from polyseme.cli.parsing import FileName, Repeated
from polyseme.files import file_kind
from polyseme.settings import FEATURE_SETS


def features(
    client: Client,
    path: str,
    words: WordList,
    *,
    top: int | None = None,
    features: Annotated[str, Parameter(alias="--preset", choices=FEATURE_SETS)] = FEATURE_SETS[0],
    exact: bool,
    replace: bool,
    model: str,
) -> Output:
    """Save the thesis's features of some or all of a model's words, as .parquet or .csv.

    Args:
        top: Take only this many of the most frequent words.
        features: Choose the features. The cheap set has the 125 of TPS and dimension. The thesis
            set adds GAD's 69 classes, at a second a word, and the full set also its 46 scores.
    """
    listed = words.require() if words else None
    saved = client.export_features(
        path, listed, top=top, features=features, model=model, exact=exact, replace=replace
    )
    return [saved_file(saved, file_kind(saved, settings.FEATURE_FORMATS))]


def study(
    client: Client,
    path: Annotated[FileName, Parameter(name="FILE")] = "study.html",
    *,
    models: Annotated[Repeated, Parameter(name="--model", metavar="MODEL")] = (),
    data: Annotated[FileNames, Parameter(metavar="FOLDER")] = (),
    sections: Annotated[Repeated, Parameter(name="--only", metavar="SECTION")] = (),
    sample: int | None = None,
    replace: bool,
) -> Output:
    """Repeat the thesis's studies, and write a report with its numbers beside it as .json.

    Args:
        path: Save the report in this .html file.
        models: Study this model, by default {MODEL}. The option may be repeated.
        data: Read other people's data from this folder: {STUDY_FILES} and {STUDY_GROUPS}/.
        sections: Run only one or several of these sections, as in tps,gad: {STUDY_SECTIONS}.
        sample: Measure this many words with all 23 settings of GAD. The default is {STUDY_SAMPLE}.
    """
    names = [name for listed in sections for name in listed.split(",")]
    report, numbers = client.study(
        path, models, data=data, sample=sample, sections=names, replace=replace
    )
    notices = [
        f"section {name}: {need}"
        for name, tables in json.loads(numbers.read_bytes()).items()
        for need in tables.get("needs", [])
    ]
    return [*notices, saved_file(report), saved_file(numbers)]
