from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import files_pb2 as _files_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from polyseme.v1 import examples_pb2 as _examples_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union
from polyseme.v1.examples_pb2 import Example as Example

DESCRIPTOR: _descriptor.FileDescriptor

class Text(_message.Message):
    __slots__ = ("files", "normalisation", "language", "data_paths", "text_field", "phrase_passes", "phrase_threshold", "phrase_decay")
    FILES_FIELD_NUMBER: _ClassVar[int]
    NORMALISATION_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    DATA_PATHS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_FIELD_NUMBER: _ClassVar[int]
    PHRASE_PASSES_FIELD_NUMBER: _ClassVar[int]
    PHRASE_THRESHOLD_FIELD_NUMBER: _ClassVar[int]
    PHRASE_DECAY_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    normalisation: str
    language: str
    data_paths: _containers.RepeatedScalarFieldContainer[str]
    text_field: str
    phrase_passes: int
    phrase_threshold: float
    phrase_decay: float
    def __init__(self, files: _Optional[_Iterable[str]] = ..., normalisation: _Optional[str] = ..., language: _Optional[str] = ..., data_paths: _Optional[_Iterable[str]] = ..., text_field: _Optional[str] = ..., phrase_passes: _Optional[int] = ..., phrase_threshold: _Optional[float] = ..., phrase_decay: _Optional[float] = ...) -> None: ...

class CreateCorpusRequest(_message.Message):
    __slots__ = ("name", "text", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: Text
    replace: bool
    def __init__(self, name: _Optional[str] = ..., text: _Optional[_Union[Text, _Mapping]] = ..., replace: _Optional[bool] = ...) -> None: ...

class FindExamplesRequest(_message.Message):
    __slots__ = ("word", "model", "k", "in_order")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    IN_ORDER_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    k: int
    in_order: bool
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ..., k: _Optional[int] = ..., in_order: _Optional[bool] = ...) -> None: ...

class FindExamplesResponse(_message.Message):
    __slots__ = ("examples",)
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedCompositeFieldContainer[_examples_pb2.Example]
    def __init__(self, examples: _Optional[_Iterable[_Union[_examples_pb2.Example, _Mapping]]] = ...) -> None: ...

class FindCollocationsRequest(_message.Message):
    __slots__ = ("word", "model", "k")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    k: int
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ..., k: _Optional[int] = ...) -> None: ...

class FindCollocationsResponse(_message.Message):
    __slots__ = ("collocations",)
    COLLOCATIONS_FIELD_NUMBER: _ClassVar[int]
    collocations: _containers.RepeatedCompositeFieldContainer[Collocation]
    def __init__(self, collocations: _Optional[_Iterable[_Union[Collocation, _Mapping]]] = ...) -> None: ...

class Collocation(_message.Message):
    __slots__ = ("first", "second", "count", "pmi")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    PMI_FIELD_NUMBER: _ClassVar[int]
    first: str
    second: str
    count: int
    pmi: float
    def __init__(self, first: _Optional[str] = ..., second: _Optional[str] = ..., count: _Optional[int] = ..., pmi: _Optional[float] = ...) -> None: ...

class EmbedTextsRequest(_message.Message):
    __slots__ = ("texts", "model", "document")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    model: str
    document: _files_pb2.Document
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., document: _Optional[_Union[_files_pb2.Document, _Mapping]] = ...) -> None: ...

class EmbedTextsResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[TextVector]
    def __init__(self, results: _Optional[_Iterable[_Union[TextVector, _Mapping]]] = ...) -> None: ...

class TextVector(_message.Message):
    __slots__ = ("text", "error", "vector", "words", "unknown", "note")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    text: str
    error: _error_pb2.Error
    vector: _containers.RepeatedScalarFieldContainer[float]
    words: int
    unknown: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, text: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., vector: _Optional[_Iterable[float]] = ..., words: _Optional[int] = ..., unknown: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...
