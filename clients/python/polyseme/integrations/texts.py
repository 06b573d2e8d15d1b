"""Disambiguating the texts of a pipeline, in which an empty one is no mistake."""

from collections.abc import Sequence

from polyseme import Client, Disambiguation, Failure


def uses_in(
    texts: Sequence[str], url: str | None, model: str, encoder: str
) -> list[tuple[Disambiguation, ...]]:
    """Return the uses of ambiguous words in each text. A text that fails raises its error."""
    places = [at for at, text in enumerate(texts) if not isinstance(text, str) or text.strip()]
    with Client(url, progress=False) as client:
        wanted = (texts[at] for at in places)
        found = client.disambiguate_text_batch(wanted, model=model, encoder=encoder)
    uses: list[tuple[Disambiguation, ...]] = [()] * len(texts)
    for at, result in zip(places, found, strict=True):
        if isinstance(result, Failure):
            raise result.error
        uses[at] = result.uses
    return uses
