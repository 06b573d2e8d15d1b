"""The sections of a study, and running them in the report's order."""

from collections.abc import Callable, Collection

from polyseme.settings import VERSION
from polyseme_services.research.study import (
    ablation,
    anomalies,
    clusters,
    correlations,
    prediction,
    shapes,
)
from polyseme_services.research.study.context import StudyContext
from polyseme_services.research.study.report import Blocks, ReportTable, Section

SECTIONS: dict[str, tuple[str, Callable[[StudyContext], Blocks]]] = {
    "tps": ("Topological polysemy", correlations.tps_section),
    "agreement": ("Agreement between models", correlations.agreement_section),
    "spheres": ("Two touching spheres", shapes.spheres_section),
    "henneberg": ("The Henneberg surface", shapes.henneberg_section),
    "gad": ("Geometric Anomaly Detection on words", anomalies.gad_section),
    "dimension": ("Intrinsic dimension", correlations.dimension_section),
    "prediction": ("Predicting the number of senses", prediction.prediction_section),
    "ablation": ("What topology adds", ablation.ablation_section),
    "clustering": ("Clustering algorithms compared", clusters.comparison_section),
    "groups": ("Groups of words", clusters.groups_section),
    "countries": ("Countries and capitals", clusters.countries_section),
    "numbers": ("The order of number words", clusters.numbers_section),
}
"""Each section's name, with its title and the function that yields its blocks."""


def run_study(study: StudyContext, chosen: Collection[str]) -> list[Section]:
    """Run the sections whose names are `chosen`, and return them in the report's order.

    A section that lists the studied models always comes first.
    """
    rows = [
        {
            "source": studied.name,
            "words": len(studied.model),
            "dimensions": studied.model.manifest["dimensions"],
            "dictionary": studied.dictionary,
            "search": studied.cache.words.search,
        }
        for studied in study.models
    ]
    models = ReportTable("models", f"Polyseme {VERSION}", rows)
    sections = [Section("models", "Models", [models])]
    for name, (title, blocks) in SECTIONS.items():
        if name in chosen:
            study.progress(f"studying {name}", 0)
            sections.append(Section(name, title, list(blocks(study))))
    return sections
