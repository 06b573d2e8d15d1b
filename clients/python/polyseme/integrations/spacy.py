"""The spaCy component "polyseme", which spaCy finds by its entry point."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from polyseme.integrations.texts import uses_in
from polyseme.settings import MODEL

_EXTENSIONS = ("sense", "sense_label", "sense_confidence", "sense_decided")


@dataclass(frozen=True)
class SenseComponent:
    """Sets the senses of a document's ambiguous words and phrases.

    Each token and span gets `._.sense`, which is the sense's id, `._.sense_label`,
    `._.sense_confidence` and `._.sense_decided`. They are None where there is no sense.

    Attributes:
        model: The name of Polyseme's model. A saved pipeline holds this name, and not the model.
        encoder: The encoder that reads the sentences, or "" for the model's usual one.
        url: The gateway's address, as `Client` takes it. Its key comes from POLYSEME_API_KEY, so
            that it is never saved with the pipeline.
        spans_key: The key in `doc.spans` of all the words and phrases that got a sense. Each has
            the sense's label as its `label_`, and the id as its `kb_id_`.
    """

    model: str
    encoder: str
    url: str | None
    spans_key: str

    def __call__(self, doc: Doc) -> Doc:
        """Set the senses in one document."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        """Set the senses in a stream of documents, with one call for each batch."""
        for batch in minibatch(docs, batch_size):
            found = uses_in([doc.text for doc in batch], self.url, self.model, self.encoder)
            for doc, uses in zip(batch, found, strict=True):
                doc.spans[self.spans_key] = []
                for use in uses:
                    label, sense_id = use.sense.label, use.sense.id
                    span = doc.char_span(
                        use.start, use.end, label, sense_id, alignment_mode="expand"
                    )
                    doc.spans[self.spans_key].append(span)
                    values = sense_id, label, use.confidence, use.decided
                    for token in span:
                        for name, value in zip(_EXTENSIONS, values, strict=True):
                            token._.set(name, value)
                yield doc


@Language.factory(
    "polyseme",
    default_config={"model": MODEL, "encoder": "", "url": None, "spans_key": "senses"},
    assigns=["doc.spans", *(f"token._.{name}" for name in _EXTENSIONS)],
)
def make_component(
    nlp: Language, name: str, model: str, encoder: str, url: str | None, spans_key: str
) -> SenseComponent:
    """Make the component from the settings in a pipeline's configuration."""
    for extension in _EXTENSIONS:
        Token.set_extension(extension, default=None, force=True)
        Span.set_extension(extension, getter=partial(_of_span, extension), force=True)
    return SenseComponent(model, encoder, url, spans_key)


def _of_span(extension: str, span: Span) -> Any:
    """Return an extension's value for a span whose tokens all have one sense, and else None."""
    return span[0]._.get(extension) if len({token._.sense for token in span}) == 1 else None
