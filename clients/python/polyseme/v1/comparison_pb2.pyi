from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import examples_pb2 as _examples_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class CompareModelsRequest(_message.Message):
    __slots__ = ("words", "model", "other", "top")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    OTHER_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    other: str
    top: int
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., other: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class CompareModelsResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Comparison]
    def __init__(self, results: _Optional[_Iterable[_Union[Comparison, _Mapping]]] = ...) -> None: ...

class Comparison(_message.Message):
    __slots__ = ("word", "error", "shift", "senses")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SHIFT_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    shift: float
    senses: _containers.RepeatedCompositeFieldContainer[ComparedSense]
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., shift: _Optional[float] = ..., senses: _Optional[_Iterable[_Union[ComparedSense, _Mapping]]] = ...) -> None: ...

class ComparedSense(_message.Message):
    __slots__ = ("id", "other_id", "label", "definition", "share", "other_share", "examples", "other_examples")
    ID_FIELD_NUMBER: _ClassVar[int]
    OTHER_ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    OTHER_SHARE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    OTHER_EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    id: str
    other_id: str
    label: str
    definition: str
    share: float
    other_share: float
    examples: _containers.RepeatedCompositeFieldContainer[_examples_pb2.Example]
    other_examples: _containers.RepeatedCompositeFieldContainer[_examples_pb2.Example]
    def __init__(self, id: _Optional[str] = ..., other_id: _Optional[str] = ..., label: _Optional[str] = ..., definition: _Optional[str] = ..., share: _Optional[float] = ..., other_share: _Optional[float] = ..., examples: _Optional[_Iterable[_Union[_examples_pb2.Example, _Mapping]]] = ..., other_examples: _Optional[_Iterable[_Union[_examples_pb2.Example, _Mapping]]] = ...) -> None: ...
