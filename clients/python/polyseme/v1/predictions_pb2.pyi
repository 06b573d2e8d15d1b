from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import senses_pb2 as _senses_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Prediction(_message.Message):
    __slots__ = ("word", "error", "probability", "sense_count", "sense_count_low", "sense_count_high", "dictionary_senses", "tps", "dimension", "frequency", "search", "note", "ambiguous", "ambiguity", "senses")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_LOW_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_HIGH_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_SENSES_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITY_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    probability: float
    sense_count: float
    sense_count_low: float
    sense_count_high: float
    dictionary_senses: int
    tps: float
    dimension: float
    frequency: float
    search: str
    note: str
    ambiguous: bool
    ambiguity: float
    senses: _containers.RepeatedCompositeFieldContainer[_senses_pb2.Sense]
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., probability: _Optional[float] = ..., sense_count: _Optional[float] = ..., sense_count_low: _Optional[float] = ..., sense_count_high: _Optional[float] = ..., dictionary_senses: _Optional[int] = ..., tps: _Optional[float] = ..., dimension: _Optional[float] = ..., frequency: _Optional[float] = ..., search: _Optional[str] = ..., note: _Optional[str] = ..., ambiguous: _Optional[bool] = ..., ambiguity: _Optional[float] = ..., senses: _Optional[_Iterable[_Union[_senses_pb2.Sense, _Mapping]]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ("predictor", "words", "pearson_r", "auc", "calibration_error", "coverage")
    PREDICTOR_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    PEARSON_R_FIELD_NUMBER: _ClassVar[int]
    AUC_FIELD_NUMBER: _ClassVar[int]
    CALIBRATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_FIELD_NUMBER: _ClassVar[int]
    predictor: str
    words: int
    pearson_r: float
    auc: float
    calibration_error: float
    coverage: float
    def __init__(self, predictor: _Optional[str] = ..., words: _Optional[int] = ..., pearson_r: _Optional[float] = ..., auc: _Optional[float] = ..., calibration_error: _Optional[float] = ..., coverage: _Optional[float] = ...) -> None: ...
