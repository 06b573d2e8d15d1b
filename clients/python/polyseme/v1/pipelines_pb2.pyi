from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import corpus_pb2 as _corpus_pb2
from polyseme.v1 import examples_pb2 as _examples_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from polyseme.v1 import training_pb2 as _training_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TrainModelRequest(_message.Message):
    __slots__ = ("name", "text", "settings", "labels", "vectors_only", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    VECTORS_ONLY_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: _corpus_pb2.Text
    settings: _training_pb2.TrainingSettings
    labels: str
    vectors_only: bool
    replace: bool
    def __init__(self, name: _Optional[str] = ..., text: _Optional[_Union[_corpus_pb2.Text, _Mapping]] = ..., settings: _Optional[_Union[_training_pb2.TrainingSettings, _Mapping]] = ..., labels: _Optional[str] = ..., vectors_only: _Optional[bool] = ..., replace: _Optional[bool] = ...) -> None: ...

class ImportModelRequest(_message.Message):
    __slots__ = ("name", "file", "language", "labels", "vectors_only", "replace", "words", "column", "tensor")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    VECTORS_ONLY_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    TENSOR_FIELD_NUMBER: _ClassVar[int]
    name: str
    file: str
    language: str
    labels: str
    vectors_only: bool
    replace: bool
    words: str
    column: str
    tensor: str
    def __init__(self, name: _Optional[str] = ..., file: _Optional[str] = ..., language: _Optional[str] = ..., labels: _Optional[str] = ..., vectors_only: _Optional[bool] = ..., replace: _Optional[bool] = ..., words: _Optional[str] = ..., column: _Optional[str] = ..., tensor: _Optional[str] = ...) -> None: ...

class RunStudyRequest(_message.Message):
    __slots__ = ("models", "files", "sample", "sections")
    MODELS_FIELD_NUMBER: _ClassVar[int]
    FILES_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    SECTIONS_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedScalarFieldContainer[str]
    files: _containers.RepeatedScalarFieldContainer[str]
    sample: int
    sections: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, models: _Optional[_Iterable[str]] = ..., files: _Optional[_Iterable[str]] = ..., sample: _Optional[int] = ..., sections: _Optional[_Iterable[str]] = ...) -> None: ...
