from polyseme.v1 import files_pb2 as _files_pb2
from polyseme.v1 import senses_pb2 as _senses_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Edit(_message.Message):
    __slots__ = ("revision", "time", "action", "summary", "undone", "words")
    REVISION_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    ACTION_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    UNDONE_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    revision: int
    time: str
    action: str
    summary: str
    undone: bool
    words: _containers.RepeatedCompositeFieldContainer[_senses_pb2.WordSenses]
    def __init__(self, revision: _Optional[int] = ..., time: _Optional[str] = ..., action: _Optional[str] = ..., summary: _Optional[str] = ..., undone: _Optional[bool] = ..., words: _Optional[_Iterable[_Union[_senses_pb2.WordSenses, _Mapping]]] = ...) -> None: ...

class CopyModelRequest(_message.Message):
    __slots__ = ("model", "name", "replace")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    model: str
    name: str
    replace: bool
    def __init__(self, model: _Optional[str] = ..., name: _Optional[str] = ..., replace: _Optional[bool] = ...) -> None: ...

class AddSenseRequest(_message.Message):
    __slots__ = ("word", "model", "label", "definition", "examples")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    label: str
    definition: str
    examples: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ..., label: _Optional[str] = ..., definition: _Optional[str] = ..., examples: _Optional[_Iterable[str]] = ...) -> None: ...

class RenameSenseRequest(_message.Message):
    __slots__ = ("sense", "model", "label", "definition")
    SENSE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    sense: str
    model: str
    label: str
    definition: str
    def __init__(self, sense: _Optional[str] = ..., model: _Optional[str] = ..., label: _Optional[str] = ..., definition: _Optional[str] = ...) -> None: ...

class MergeSensesRequest(_message.Message):
    __slots__ = ("senses", "model", "label")
    SENSES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    senses: _containers.RepeatedScalarFieldContainer[str]
    model: str
    label: str
    def __init__(self, senses: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., label: _Optional[str] = ...) -> None: ...

class SplitSenseRequest(_message.Message):
    __slots__ = ("sense", "model", "examples", "label", "definition")
    SENSE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    DEFINITION_FIELD_NUMBER: _ClassVar[int]
    sense: str
    model: str
    examples: _containers.RepeatedScalarFieldContainer[str]
    label: str
    definition: str
    def __init__(self, sense: _Optional[str] = ..., model: _Optional[str] = ..., examples: _Optional[_Iterable[str]] = ..., label: _Optional[str] = ..., definition: _Optional[str] = ...) -> None: ...

class RemoveSenseRequest(_message.Message):
    __slots__ = ("sense", "model")
    SENSE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    sense: str
    model: str
    def __init__(self, sense: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class MoveExampleRequest(_message.Message):
    __slots__ = ("sense", "model", "example", "start")
    SENSE_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    sense: str
    model: str
    example: str
    start: int
    def __init__(self, sense: _Optional[str] = ..., model: _Optional[str] = ..., example: _Optional[str] = ..., start: _Optional[int] = ...) -> None: ...

class UndoEditRequest(_message.Message):
    __slots__ = ("model", "revision")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    REVISION_FIELD_NUMBER: _ClassVar[int]
    model: str
    revision: int
    def __init__(self, model: _Optional[str] = ..., revision: _Optional[int] = ...) -> None: ...

class ListEditsRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListEditsResponse(_message.Message):
    __slots__ = ("edits", "next_page_token")
    EDITS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    edits: _containers.RepeatedCompositeFieldContainer[Edit]
    next_page_token: str
    def __init__(self, edits: _Optional[_Iterable[_Union[Edit, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ImportGlossaryRequest(_message.Message):
    __slots__ = ("model", "document", "language")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    model: str
    document: _files_pb2.Document
    language: str
    def __init__(self, model: _Optional[str] = ..., document: _Optional[_Union[_files_pb2.Document, _Mapping]] = ..., language: _Optional[str] = ...) -> None: ...

class ExportGlossaryRequest(_message.Message):
    __slots__ = ("model", "format", "words", "only_terms")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    ONLY_TERMS_FIELD_NUMBER: _ClassVar[int]
    model: str
    format: str
    words: _containers.RepeatedScalarFieldContainer[str]
    only_terms: bool
    def __init__(self, model: _Optional[str] = ..., format: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., only_terms: _Optional[bool] = ...) -> None: ...
