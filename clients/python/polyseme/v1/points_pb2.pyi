from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class PointOptions(_message.Message):
    __slots__ = ("labels", "label_column", "unit", "read_as")
    LABELS_FIELD_NUMBER: _ClassVar[int]
    LABEL_COLUMN_FIELD_NUMBER: _ClassVar[int]
    UNIT_FIELD_NUMBER: _ClassVar[int]
    READ_AS_FIELD_NUMBER: _ClassVar[int]
    labels: str
    label_column: str
    unit: bool
    read_as: str
    def __init__(self, labels: _Optional[str] = ..., label_column: _Optional[str] = ..., unit: _Optional[bool] = ..., read_as: _Optional[str] = ...) -> None: ...
