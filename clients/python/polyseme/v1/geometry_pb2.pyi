from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import points_pb2 as _points_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Subject(_message.Message):
    __slots__ = ("words", "model", "exact", "points", "point_options")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    POINT_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    exact: bool
    points: str
    point_options: _points_pb2.PointOptions
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., exact: _Optional[bool] = ..., points: _Optional[str] = ..., point_options: _Optional[_Union[_points_pb2.PointOptions, _Mapping]] = ...) -> None: ...

class Geometry(_message.Message):
    __slots__ = ("tps", "gad", "dimensions", "global_dimensions", "diagrams", "distances", "images")
    TPS_FIELD_NUMBER: _ClassVar[int]
    GAD_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    GLOBAL_DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    DIAGRAMS_FIELD_NUMBER: _ClassVar[int]
    DISTANCES_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    tps: _containers.RepeatedCompositeFieldContainer[Tps]
    gad: _containers.RepeatedCompositeFieldContainer[Gad]
    dimensions: _containers.RepeatedCompositeFieldContainer[Dimension]
    global_dimensions: _containers.RepeatedCompositeFieldContainer[GlobalDimension]
    diagrams: _containers.RepeatedCompositeFieldContainer[Diagram]
    distances: _containers.RepeatedCompositeFieldContainer[DiagramDistance]
    images: _containers.RepeatedCompositeFieldContainer[PersistenceImage]
    def __init__(self, tps: _Optional[_Iterable[_Union[Tps, _Mapping]]] = ..., gad: _Optional[_Iterable[_Union[Gad, _Mapping]]] = ..., dimensions: _Optional[_Iterable[_Union[Dimension, _Mapping]]] = ..., global_dimensions: _Optional[_Iterable[_Union[GlobalDimension, _Mapping]]] = ..., diagrams: _Optional[_Iterable[_Union[Diagram, _Mapping]]] = ..., distances: _Optional[_Iterable[_Union[DiagramDistance, _Mapping]]] = ..., images: _Optional[_Iterable[_Union[PersistenceImage, _Mapping]]] = ...) -> None: ...

class Tps(_message.Message):
    __slots__ = ("word", "error", "n", "tps", "search", "index", "max_death", "mean_death", "std_death", "deaths", "merged")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    MAX_DEATH_FIELD_NUMBER: _ClassVar[int]
    MEAN_DEATH_FIELD_NUMBER: _ClassVar[int]
    STD_DEATH_FIELD_NUMBER: _ClassVar[int]
    DEATHS_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    n: int
    tps: float
    search: str
    index: int
    max_death: float
    mean_death: float
    std_death: float
    deaths: _containers.RepeatedScalarFieldContainer[float]
    merged: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., n: _Optional[int] = ..., tps: _Optional[float] = ..., search: _Optional[str] = ..., index: _Optional[int] = ..., max_death: _Optional[float] = ..., mean_death: _Optional[float] = ..., std_death: _Optional[float] = ..., deaths: _Optional[_Iterable[float]] = ..., merged: _Optional[int] = ...) -> None: ...

class Dimension(_message.Message):
    __slots__ = ("word", "error", "estimator", "k", "dimension", "search", "index", "merged")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ESTIMATOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    estimator: str
    k: int
    dimension: float
    search: str
    index: int
    merged: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., estimator: _Optional[str] = ..., k: _Optional[int] = ..., dimension: _Optional[float] = ..., search: _Optional[str] = ..., index: _Optional[int] = ..., merged: _Optional[int] = ...) -> None: ...

class GlobalDimension(_message.Message):
    __slots__ = ("estimator", "k", "points", "dimension", "merged")
    ESTIMATOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    estimator: str
    k: int
    points: int
    dimension: float
    merged: int
    def __init__(self, estimator: _Optional[str] = ..., k: _Optional[int] = ..., points: _Optional[int] = ..., dimension: _Optional[float] = ..., merged: _Optional[int] = ...) -> None: ...

class Gad(_message.Message):
    __slots__ = ("word", "error", "index", "kind", "longest", "second", "inner", "outer", "points", "manifold_dimension", "search", "merged")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LONGEST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    INNER_FIELD_NUMBER: _ClassVar[int]
    OUTER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    MANIFOLD_DIMENSION_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    index: int
    kind: str
    longest: float
    second: float
    inner: float
    outer: float
    points: int
    manifold_dimension: int
    search: str
    merged: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., index: _Optional[int] = ..., kind: _Optional[str] = ..., longest: _Optional[float] = ..., second: _Optional[float] = ..., inner: _Optional[float] = ..., outer: _Optional[float] = ..., points: _Optional[int] = ..., manifold_dimension: _Optional[int] = ..., search: _Optional[str] = ..., merged: _Optional[int] = ...) -> None: ...

class Diagram(_message.Message):
    __slots__ = ("word", "error", "degree", "points", "bars", "search", "merged")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    BARS_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    MERGED_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    degree: int
    points: int
    bars: _containers.RepeatedCompositeFieldContainer[Bar]
    search: str
    merged: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., degree: _Optional[int] = ..., points: _Optional[int] = ..., bars: _Optional[_Iterable[_Union[Bar, _Mapping]]] = ..., search: _Optional[str] = ..., merged: _Optional[int] = ...) -> None: ...

class Bar(_message.Message):
    __slots__ = ("birth", "death")
    BIRTH_FIELD_NUMBER: _ClassVar[int]
    DEATH_FIELD_NUMBER: _ClassVar[int]
    birth: float
    death: float
    def __init__(self, birth: _Optional[float] = ..., death: _Optional[float] = ...) -> None: ...

class DiagramDistance(_message.Message):
    __slots__ = ("first", "second", "wasserstein", "bottleneck")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    WASSERSTEIN_FIELD_NUMBER: _ClassVar[int]
    BOTTLENECK_FIELD_NUMBER: _ClassVar[int]
    first: int
    second: int
    wasserstein: float
    bottleneck: float
    def __init__(self, first: _Optional[int] = ..., second: _Optional[int] = ..., wasserstein: _Optional[float] = ..., bottleneck: _Optional[float] = ...) -> None: ...

class PersistenceImage(_message.Message):
    __slots__ = ("resolution", "extent", "bandwidth", "pixels")
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    EXTENT_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    PIXELS_FIELD_NUMBER: _ClassVar[int]
    resolution: int
    extent: float
    bandwidth: float
    pixels: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, resolution: _Optional[int] = ..., extent: _Optional[float] = ..., bandwidth: _Optional[float] = ..., pixels: _Optional[_Iterable[float]] = ...) -> None: ...
