from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import store_pb2 as _store_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Text(_message.Message):
    __slots__ = ("files", "normalisation", "language")
    FILES_FIELD_NUMBER: _ClassVar[int]
    NORMALISATION_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    normalisation: str
    language: str
    def __init__(self, files: _Optional[_Iterable[str]] = ..., normalisation: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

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
    __slots__ = ("word", "model", "k")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    k: int
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ..., k: _Optional[int] = ...) -> None: ...

class FindExamplesResponse(_message.Message):
    __slots__ = ("examples",)
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    examples: _containers.RepeatedCompositeFieldContainer[Example]
    def __init__(self, examples: _Optional[_Iterable[_Union[Example, _Mapping]]] = ...) -> None: ...

class Example(_message.Message):
    __slots__ = ("text", "file", "line")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    text: str
    file: str
    line: int
    def __init__(self, text: _Optional[str] = ..., file: _Optional[str] = ..., line: _Optional[int] = ...) -> None: ...
