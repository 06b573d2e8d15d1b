from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import clusters_pb2 as _clusters_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from polyseme.v1 import points_pb2 as _points_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClusterWordsRequest(_message.Message):
    __slots__ = ("model", "words", "top", "seed", "algorithms", "clusters", "preset", "name", "replace", "points", "point_options")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    ALGORITHMS_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    POINT_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    model: str
    words: _containers.RepeatedScalarFieldContainer[str]
    top: int
    seed: int
    algorithms: _containers.RepeatedScalarFieldContainer[str]
    clusters: _containers.RepeatedScalarFieldContainer[int]
    preset: str
    name: str
    replace: bool
    points: str
    point_options: _points_pb2.PointOptions
    def __init__(self, model: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., top: _Optional[int] = ..., seed: _Optional[int] = ..., algorithms: _Optional[_Iterable[str]] = ..., clusters: _Optional[_Iterable[int]] = ..., preset: _Optional[str] = ..., name: _Optional[str] = ..., replace: _Optional[bool] = ..., points: _Optional[str] = ..., point_options: _Optional[_Union[_points_pb2.PointOptions, _Mapping]] = ...) -> None: ...

class GetClusteringRequest(_message.Message):
    __slots__ = ("model", "name")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    model: str
    name: str
    def __init__(self, model: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class DeleteClusteringRequest(_message.Message):
    __slots__ = ("model", "clustering")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    model: str
    clustering: str
    def __init__(self, model: _Optional[str] = ..., clustering: _Optional[str] = ...) -> None: ...

class DeleteClusteringResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListClusteringsRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListClusteringsResponse(_message.Message):
    __slots__ = ("clusterings", "next_page_token")
    CLUSTERINGS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    clusterings: _containers.RepeatedCompositeFieldContainer[ClusteringSummary]
    next_page_token: str
    def __init__(self, clusterings: _Optional[_Iterable[_Union[ClusteringSummary, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ClusteringSummary(_message.Message):
    __slots__ = ("name", "words", "algorithm", "clusters", "silhouette")
    NAME_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    CLUSTERS_FIELD_NUMBER: _ClassVar[int]
    SILHOUETTE_FIELD_NUMBER: _ClassVar[int]
    name: str
    words: int
    algorithm: str
    clusters: int
    silhouette: float
    def __init__(self, name: _Optional[str] = ..., words: _Optional[int] = ..., algorithm: _Optional[str] = ..., clusters: _Optional[int] = ..., silhouette: _Optional[float] = ...) -> None: ...

class FindClustersRequest(_message.Message):
    __slots__ = ("words", "model", "clustering")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    clustering: str
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., clustering: _Optional[str] = ...) -> None: ...

class FindClustersResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Member]
    def __init__(self, results: _Optional[_Iterable[_Union[Member, _Mapping]]] = ...) -> None: ...

class Member(_message.Message):
    __slots__ = ("word", "error", "cluster", "name", "index")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    CLUSTER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    cluster: int
    name: str
    index: int
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., cluster: _Optional[int] = ..., name: _Optional[str] = ..., index: _Optional[int] = ...) -> None: ...

class ExportClusteringRequest(_message.Message):
    __slots__ = ("model", "clustering")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    model: str
    clustering: str
    def __init__(self, model: _Optional[str] = ..., clustering: _Optional[str] = ...) -> None: ...

class ProjectWordsRequest(_message.Message):
    __slots__ = ("model", "words", "top", "seed", "method", "dimensions", "points", "point_options")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    POINT_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    model: str
    words: _containers.RepeatedScalarFieldContainer[str]
    top: int
    seed: int
    method: str
    dimensions: int
    points: str
    point_options: _points_pb2.PointOptions
    def __init__(self, model: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., top: _Optional[int] = ..., seed: _Optional[int] = ..., method: _Optional[str] = ..., dimensions: _Optional[int] = ..., points: _Optional[str] = ..., point_options: _Optional[_Union[_points_pb2.PointOptions, _Mapping]] = ...) -> None: ...

class DrawMapRequest(_message.Message):
    __slots__ = ("model", "words", "top", "seed", "method", "dimensions", "clustering", "marks", "pairs", "format", "points", "point_options")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    MARKS_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    POINT_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    model: str
    words: _containers.RepeatedScalarFieldContainer[str]
    top: int
    seed: int
    method: str
    dimensions: int
    clustering: str
    marks: _containers.RepeatedCompositeFieldContainer[Mark]
    pairs: _containers.RepeatedCompositeFieldContainer[Pair]
    format: str
    points: str
    point_options: _points_pb2.PointOptions
    def __init__(self, model: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., top: _Optional[int] = ..., seed: _Optional[int] = ..., method: _Optional[str] = ..., dimensions: _Optional[int] = ..., clustering: _Optional[str] = ..., marks: _Optional[_Iterable[_Union[Mark, _Mapping]]] = ..., pairs: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., format: _Optional[str] = ..., points: _Optional[str] = ..., point_options: _Optional[_Union[_points_pb2.PointOptions, _Mapping]] = ...) -> None: ...

class Mark(_message.Message):
    __slots__ = ("word", "group", "score")
    WORD_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    word: str
    group: str
    score: float
    def __init__(self, word: _Optional[str] = ..., group: _Optional[str] = ..., score: _Optional[float] = ...) -> None: ...

class Pair(_message.Message):
    __slots__ = ("first", "second")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    first: str
    second: str
    def __init__(self, first: _Optional[str] = ..., second: _Optional[str] = ...) -> None: ...

class DrawClusteringRequest(_message.Message):
    __slots__ = ("model", "clustering", "kind", "format")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    model: str
    clustering: str
    kind: str
    format: str
    def __init__(self, model: _Optional[str] = ..., clustering: _Optional[str] = ..., kind: _Optional[str] = ..., format: _Optional[str] = ...) -> None: ...
