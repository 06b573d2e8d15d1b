from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import corpus_pb2 as _corpus_pb2
from polyseme.v1 import store_pb2 as _store_pb2
from polyseme.v1 import training_pb2 as _training_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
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
    __slots__ = ("name", "file", "language", "labels", "vectors_only", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    VECTORS_ONLY_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    file: str
    language: str
    labels: str
    vectors_only: bool
    replace: bool
    def __init__(self, name: _Optional[str] = ..., file: _Optional[str] = ..., language: _Optional[str] = ..., labels: _Optional[str] = ..., vectors_only: _Optional[bool] = ..., replace: _Optional[bool] = ...) -> None: ...
