from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import examples_pb2 as _examples_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Sense(_message.Message):
    __slots__ = ("id", "weight", "words", "share", "examples", "vector", "label", "definition", "origin", "wordnet", "wikidata", "rare")
    ID_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    ORIGIN_FIELD_NUMBER: _ClassVar[int]
    WORDNET_FIELD_NUMBER: _ClassVar[int]
    WIKIDATA_FIELD_NUMBER: _ClassVar[int]
    RARE_FIELD_NUMBER: _ClassVar[int]
    id: str
    weight: float
    words: _containers.RepeatedScalarFieldContainer[str]
    share: float
    examples: _containers.RepeatedCompositeFieldContainer[_examples_pb2.Example]
    vector: _containers.RepeatedScalarFieldContainer[float]
    label: str
    definition: str
    origin: str
    wordnet: _containers.RepeatedScalarFieldContainer[str]
    wikidata: str
    rare: bool
    def __init__(self, id: _Optional[str] = ..., weight: _Optional[float] = ..., words: _Optional[_Iterable[str]] = ..., share: _Optional[float] = ..., examples: _Optional[_Iterable[_Union[_examples_pb2.Example, _Mapping]]] = ..., vector: _Optional[_Iterable[float]] = ..., label: _Optional[str] = ..., definition: _Optional[str] = ..., origin: _Optional[str] = ..., wordnet: _Optional[_Iterable[str]] = ..., wikidata: _Optional[str] = ..., rare: _Optional[bool] = ...) -> None: ...

class WordSenses(_message.Message):
    __slots__ = ("word", "error", "ambiguous", "ambiguity", "senses", "note", "revision")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITY_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    ambiguous: bool
    ambiguity: float
    senses: _containers.RepeatedCompositeFieldContainer[Sense]
    note: str
    revision: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., ambiguous: _Optional[bool] = ..., ambiguity: _Optional[float] = ..., senses: _Optional[_Iterable[_Union[Sense, _Mapping]]] = ..., note: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class Disambiguation(_message.Message):
    __slots__ = ("word", "error", "sense", "confidence", "decided", "start", "end", "note", "context", "line", "page", "file", "wordnet", "encoder")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DECIDED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    WORDNET_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    sense: Sense
    confidence: float
    decided: bool
    start: int
    end: int
    note: str
    context: str
    line: int
    page: int
    file: str
    wordnet: str
    encoder: str
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., sense: _Optional[_Union[Sense, _Mapping]] = ..., confidence: _Optional[float] = ..., decided: _Optional[bool] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., note: _Optional[str] = ..., context: _Optional[str] = ..., line: _Optional[int] = ..., page: _Optional[int] = ..., file: _Optional[str] = ..., wordnet: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

class TextSenses(_message.Message):
    __slots__ = ("text", "error", "uses")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    USES_FIELD_NUMBER: _ClassVar[int]
    text: str
    error: _error_pb2.Error
    uses: _containers.RepeatedCompositeFieldContainer[Disambiguation]
    def __init__(self, text: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., uses: _Optional[_Iterable[_Union[Disambiguation, _Mapping]]] = ...) -> None: ...

class GroupedSentence(_message.Message):
    __slots__ = ("text", "error", "group")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    text: str
    error: _error_pb2.Error
    group: int
    def __init__(self, text: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., group: _Optional[int] = ...) -> None: ...
