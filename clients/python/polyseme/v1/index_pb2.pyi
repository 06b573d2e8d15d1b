from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Neighbour(_message.Message):
    __slots__ = ("word", "similarity", "search")
    WORD_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    word: str
    similarity: float
    search: str
    def __init__(self, word: _Optional[str] = ..., similarity: _Optional[float] = ..., search: _Optional[str] = ...) -> None: ...

class FindNeighboursRequest(_message.Message):
    __slots__ = ("words", "model", "k", "exact")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    k: int
    exact: bool
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., k: _Optional[int] = ..., exact: _Optional[bool] = ...) -> None: ...

class FindNeighboursResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Neighbours]
    def __init__(self, results: _Optional[_Iterable[_Union[Neighbours, _Mapping]]] = ...) -> None: ...

class Neighbours(_message.Message):
    __slots__ = ("word", "error", "neighbours")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    neighbours: _containers.RepeatedCompositeFieldContainer[Neighbour]
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., neighbours: _Optional[_Iterable[_Union[Neighbour, _Mapping]]] = ...) -> None: ...

class MeasureSimilarityRequest(_message.Message):
    __slots__ = ("a", "b", "model")
    A_FIELD_NUMBER: _ClassVar[int]
    B_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    a: str
    b: str
    model: str
    def __init__(self, a: _Optional[str] = ..., b: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class Similarity(_message.Message):
    __slots__ = ("a", "b", "similarity")
    A_FIELD_NUMBER: _ClassVar[int]
    B_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    a: str
    b: str
    similarity: float
    def __init__(self, a: _Optional[str] = ..., b: _Optional[str] = ..., similarity: _Optional[float] = ...) -> None: ...

class SolveAnalogyRequest(_message.Message):
    __slots__ = ("a", "b", "c", "model", "k", "exact")
    A_FIELD_NUMBER: _ClassVar[int]
    B_FIELD_NUMBER: _ClassVar[int]
    C_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    a: str
    b: str
    c: str
    model: str
    k: int
    exact: bool
    def __init__(self, a: _Optional[str] = ..., b: _Optional[str] = ..., c: _Optional[str] = ..., model: _Optional[str] = ..., k: _Optional[int] = ..., exact: _Optional[bool] = ...) -> None: ...

class SolveAnalogyResponse(_message.Message):
    __slots__ = ("answers",)
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Neighbour]
    def __init__(self, answers: _Optional[_Iterable[_Union[Neighbour, _Mapping]]] = ...) -> None: ...

class CompleteWordRequest(_message.Message):
    __slots__ = ("prefix", "model")
    PREFIX_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    prefix: str
    model: str
    def __init__(self, prefix: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class CompleteWordResponse(_message.Message):
    __slots__ = ("words",)
    WORDS_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, words: _Optional[_Iterable[str]] = ...) -> None: ...

class EvaluateVectorsRequest(_message.Message):
    __slots__ = ("files", "model", "top")
    FILES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    model: str
    top: int
    def __init__(self, files: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class ExportVectorsRequest(_message.Message):
    __slots__ = ("model", "format")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    model: str
    format: str
    def __init__(self, model: _Optional[str] = ..., format: _Optional[str] = ...) -> None: ...
