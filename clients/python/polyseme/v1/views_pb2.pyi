from polyseme.v1 import predictions_pb2 as _predictions_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Profile(_message.Message):
    __slots__ = ("prediction", "neighbours", "deaths", "tps", "dimension")
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    DEATHS_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    prediction: _predictions_pb2.Prediction
    neighbours: _containers.RepeatedCompositeFieldContainer[NearWord]
    deaths: _containers.RepeatedScalarFieldContainer[float]
    tps: Standing
    dimension: Standing
    def __init__(self, prediction: _Optional[_Union[_predictions_pb2.Prediction, _Mapping]] = ..., neighbours: _Optional[_Iterable[_Union[NearWord, _Mapping]]] = ..., deaths: _Optional[_Iterable[float]] = ..., tps: _Optional[_Union[Standing, _Mapping]] = ..., dimension: _Optional[_Union[Standing, _Mapping]] = ...) -> None: ...

class NearWord(_message.Message):
    __slots__ = ("word", "x", "y", "similarity", "sense")
    WORD_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    word: str
    x: float
    y: float
    similarity: float
    sense: int
    def __init__(self, word: _Optional[str] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., similarity: _Optional[float] = ..., sense: _Optional[int] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("value", "share_below", "low", "high", "counts")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    SHARE_BELOW_FIELD_NUMBER: _ClassVar[int]
    LOW_FIELD_NUMBER: _ClassVar[int]
    HIGH_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    value: float
    share_below: float
    low: float
    high: float
    counts: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, value: _Optional[float] = ..., share_below: _Optional[float] = ..., low: _Optional[float] = ..., high: _Optional[float] = ..., counts: _Optional[_Iterable[int]] = ...) -> None: ...

class Atlas(_message.Message):
    __slots__ = ("words", "x", "y", "clusters", "ambiguity", "cluster_names")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITY_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_NAMES_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    x: _containers.RepeatedScalarFieldContainer[float]
    y: _containers.RepeatedScalarFieldContainer[float]
    clusters: _containers.RepeatedScalarFieldContainer[int]
    ambiguity: _containers.RepeatedScalarFieldContainer[float]
    cluster_names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, words: _Optional[_Iterable[str]] = ..., x: _Optional[_Iterable[float]] = ..., y: _Optional[_Iterable[float]] = ..., clusters: _Optional[_Iterable[int]] = ..., ambiguity: _Optional[_Iterable[float]] = ..., cluster_names: _Optional[_Iterable[str]] = ...) -> None: ...
