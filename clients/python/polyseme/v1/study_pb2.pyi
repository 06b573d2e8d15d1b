from polyseme.v1 import files_pb2 as _files_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Study(_message.Message):
    __slots__ = ("report", "numbers")
    REPORT_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    report: _files_pb2.File
    numbers: _files_pb2.File
    def __init__(self, report: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., numbers: _Optional[_Union[_files_pb2.File, _Mapping]] = ...) -> None: ...
