from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import store_pb2 as _store_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PredictPolysemyRequest(_message.Message):
    __slots__ = ("word", "model")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class BatchPredictPolysemyRequest(_message.Message):
    __slots__ = ("words", "model")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ...) -> None: ...

class BatchPredictPolysemyResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Prediction]
    def __init__(self, results: _Optional[_Iterable[_Union[Prediction, _Mapping]]] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("word", "error", "probability", "sense_count", "sense_count_low", "sense_count_high", "dictionary_senses", "tps", "dimension", "frequency", "search", "note")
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
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., probability: _Optional[float] = ..., sense_count: _Optional[float] = ..., sense_count_low: _Optional[float] = ..., sense_count_high: _Optional[float] = ..., dictionary_senses: _Optional[int] = ..., tps: _Optional[float] = ..., dimension: _Optional[float] = ..., frequency: _Optional[float] = ..., search: _Optional[str] = ..., note: _Optional[str] = ...) -> None: ...

class FindRelationsRequest(_message.Message):
    __slots__ = ("word", "model")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class FindRelationsResponse(_message.Message):
    __slots__ = ("relations",)
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    relations: _containers.RepeatedCompositeFieldContainer[Relation]
    def __init__(self, relations: _Optional[_Iterable[_Union[Relation, _Mapping]]] = ...) -> None: ...

class Relation(_message.Message):
    __slots__ = ("relation", "word", "similarity", "rank")
    RELATION_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    relation: str
    word: str
    similarity: float
    rank: int
    def __init__(self, relation: _Optional[str] = ..., word: _Optional[str] = ..., similarity: _Optional[float] = ..., rank: _Optional[int] = ...) -> None: ...

class FitPredictorRequest(_message.Message):
    __slots__ = ("model", "labels", "replace")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    model: str
    labels: str
    replace: bool
    def __init__(self, model: _Optional[str] = ..., labels: _Optional[str] = ..., replace: _Optional[bool] = ...) -> None: ...

class EvaluatePredictorRequest(_message.Message):
    __slots__ = ("model",)
    MODEL_FIELD_NUMBER: _ClassVar[int]
    model: str
    def __init__(self, model: _Optional[str] = ...) -> None: ...

class EvaluatePredictorResponse(_message.Message):
    __slots__ = ("scores",)
    SCORES_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[Scores]
    def __init__(self, scores: _Optional[_Iterable[_Union[Scores, _Mapping]]] = ...) -> None: ...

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
