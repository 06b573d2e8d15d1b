from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MeasureTpsRequest(_message.Message):
    __slots__ = ("words", "model", "n", "exact")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    n: int
    exact: bool
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., n: _Optional[int] = ..., exact: _Optional[bool] = ...) -> None: ...

class MeasureTpsResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Tps]
    def __init__(self, results: _Optional[_Iterable[_Union[Tps, _Mapping]]] = ...) -> None: ...

class Tps(_message.Message):
    __slots__ = ("word", "error", "n", "tps", "search")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    n: int
    tps: float
    search: str
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., n: _Optional[int] = ..., tps: _Optional[float] = ..., search: _Optional[str] = ...) -> None: ...
