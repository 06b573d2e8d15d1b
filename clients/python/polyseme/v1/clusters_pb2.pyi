from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Clustering(_message.Message):
    __slots__ = ("name", "model", "best", "clusters", "noise", "unknown", "trials", "noise_indices")
    NAME_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    BEST_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    TRIALS_FIELD_NUMBER: _ClassVar[int]
    NOISE_INDICES_FIELD_NUMBER: _ClassVar[int]
    name: str
    model: str
    best: Trial
    clusters: _containers.RepeatedCompositeFieldContainer[Cluster]
    noise: _containers.RepeatedScalarFieldContainer[str]
    unknown: _containers.RepeatedScalarFieldContainer[str]
    trials: _containers.RepeatedCompositeFieldContainer[Trial]
    noise_indices: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, name: _Optional[str] = ..., model: _Optional[str] = ..., best: _Optional[_Union[Trial, _Mapping]] = ..., clusters: _Optional[_Iterable[_Union[Cluster, _Mapping]]] = ..., noise: _Optional[_Iterable[str]] = ..., unknown: _Optional[_Iterable[str]] = ..., trials: _Optional[_Iterable[_Union[Trial, _Mapping]]] = ..., noise_indices: _Optional[_Iterable[int]] = ...) -> None: ...

class Cluster(_message.Message):
    __slots__ = ("number", "name", "words", "indices")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    INDICES_FIELD_NUMBER: _ClassVar[int]
    number: int
    name: str
    words: _containers.RepeatedScalarFieldContainer[str]
    indices: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, number: _Optional[int] = ..., name: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., indices: _Optional[_Iterable[int]] = ...) -> None: ...

class Trial(_message.Message):
    __slots__ = ("algorithm", "options", "clusters", "noise", "silhouette", "davies_bouldin", "calinski_harabasz")
    ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    NOISE_FIELD_NUMBER: _ClassVar[int]
    SILHOUETTE_FIELD_NUMBER: _ClassVar[int]
    DAVIES_BOULDIN_FIELD_NUMBER: _ClassVar[int]
    CALINSKI_HARABASZ_FIELD_NUMBER: _ClassVar[int]
    algorithm: str
    options: str
    clusters: int
    noise: int
    silhouette: float
    davies_bouldin: float
    calinski_harabasz: float
    def __init__(self, algorithm: _Optional[str] = ..., options: _Optional[str] = ..., clusters: _Optional[int] = ..., noise: _Optional[int] = ..., silhouette: _Optional[float] = ..., davies_bouldin: _Optional[float] = ..., calinski_harabasz: _Optional[float] = ...) -> None: ...

class Projection(_message.Message):
    __slots__ = ("method", "places", "unknown")
    METHOD_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    method: str
    places: _containers.RepeatedCompositeFieldContainer[Place]
    unknown: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, method: _Optional[str] = ..., places: _Optional[_Iterable[_Union[Place, _Mapping]]] = ..., unknown: _Optional[_Iterable[str]] = ...) -> None: ...

class Place(_message.Message):
    __slots__ = ("word", "x", "y", "z", "index")
    WORD_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    word: str
    x: float
    y: float
    z: float
    index: int
    def __init__(self, word: _Optional[str] = ..., x: _Optional[float] = ..., y: _Optional[float] = ..., z: _Optional[float] = ..., index: _Optional[int] = ...) -> None: ...

class Picture(_message.Message):
    __slots__ = ("file", "unknown", "note")
    FILE_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    file: str
    unknown: _containers.RepeatedScalarFieldContainer[str]
    note: str
    def __init__(self, file: _Optional[str] = ..., unknown: _Optional[_Iterable[str]] = ..., note: _Optional[str] = ...) -> None: ...
