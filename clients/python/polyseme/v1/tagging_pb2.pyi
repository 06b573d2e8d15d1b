from polyseme.v1 import files_pb2 as _files_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TagFilesRequest(_message.Message):
    __slots__ = ("files", "model", "encoder", "words", "format", "text_field", "data_paths")
    FILES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_FIELD_NUMBER: _ClassVar[int]
    DATA_PATHS_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    model: str
    encoder: str
    words: _containers.RepeatedScalarFieldContainer[str]
    format: str
    text_field: str
    data_paths: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, files: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., format: _Optional[str] = ..., text_field: _Optional[str] = ..., data_paths: _Optional[_Iterable[str]] = ...) -> None: ...

class Tagging(_message.Message):
    __slots__ = ("file", "tags", "notes")
    FILE_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    file: _files_pb2.File
    tags: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, file: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., tags: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Tag(_message.Message):
    __slots__ = ("file", "line", "page", "start", "end", "word", "sense", "label", "confidence", "decided", "context")
    FILE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DECIDED_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    file: str
    line: int
    page: int
    start: int
    end: int
    word: str
    sense: str
    label: str
    confidence: float
    decided: bool
    context: str
    def __init__(self, file: _Optional[str] = ..., line: _Optional[int] = ..., page: _Optional[int] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., word: _Optional[str] = ..., sense: _Optional[str] = ..., label: _Optional[str] = ..., confidence: _Optional[float] = ..., decided: _Optional[bool] = ..., context: _Optional[str] = ...) -> None: ...
