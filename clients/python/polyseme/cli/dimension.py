"""The command that estimates intrinsic dimension."""

from typing import Annotated

from cyclopts import Parameter

from polyseme import Client
from polyseme.cli.inputs import PointFiles, WordList
from polyseme.cli.options import Methods, SizesOption
from polyseme.cli.output import Output
from polyseme.settings import ESTIMATORS


def dimension(
    client: Client,
    words: WordList,
    *,
    points: PointFiles,
    k: SizesOption = None,
    estimator: Methods = ESTIMATORS[0],
    is_global: Annotated[bool, Parameter(name="--global")] = False,
    exact: bool,
    model: str,
) -> Output:
    """Estimate the intrinsic dimension around each word or point, or of all of them together.

    Args:
        k: Use this many neighbours, by default {DIMENSION_SIZE}. Several sizes, such as 25,50, give
            a result each.
        estimator: Use one or several of these estimators, as in mle,tle: {ESTIMATORS}.
        is_global: Give one value for all the words or points or, with neither, for the whole model.
    """
    if cloud := points.single(words):
        measure = client.global_dimension_points if is_global else client.dimension_points
        return measure(cloud, k, estimator=estimator, **points.options)
    listed = words.require() if words or not is_global else []
    if is_global:
        return client.global_dimension(listed, k, estimator=estimator, model=model)
    return client.dimension_batch(listed, k, estimator=estimator, model=model, exact=exact)
