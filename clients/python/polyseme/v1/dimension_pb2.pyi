from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class EstimateDimensionRequest(_message.Message):
    __slots__ = ("words", "model", "estimator", "k", "exact")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ESTIMATOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    estimator: str
    k: int
    exact: bool
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., estimator: _Optional[str] = ..., k: _Optional[int] = ..., exact: _Optional[bool] = ...) -> None: ...

class EstimateDimensionResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Dimension]
    def __init__(self, results: _Optional[_Iterable[_Union[Dimension, _Mapping]]] = ...) -> None: ...

class Dimension(_message.Message):
    __slots__ = ("word", "error", "estimator", "k", "dimension", "search")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ESTIMATOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    estimator: str
    k: int
    dimension: float
    search: str
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., estimator: _Optional[str] = ..., k: _Optional[int] = ..., dimension: _Optional[float] = ..., search: _Optional[str] = ...) -> None: ...
