from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import geometry_pb2 as _geometry_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class MeasureTpsRequest(_message.Message):
    __slots__ = ("words", "model", "n", "exact", "diagram", "allow_job", "n_values")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    DIAGRAM_FIELD_NUMBER: _ClassVar[int]
    ALLOW_JOB_FIELD_NUMBER: _ClassVar[int]
    N_VALUES_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    n: int
    exact: bool
    diagram: bool
    allow_job: bool
    n_values: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., n: _Optional[int] = ..., exact: _Optional[bool] = ..., diagram: _Optional[bool] = ..., allow_job: _Optional[bool] = ..., n_values: _Optional[_Iterable[int]] = ...) -> None: ...

class MeasureTpsResponse(_message.Message):
    __slots__ = ("results", "job_request")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    JOB_REQUEST_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Tps]
    job_request: SurveyTpsRequest
    def __init__(self, results: _Optional[_Iterable[_Union[_geometry_pb2.Tps, _Mapping]]] = ..., job_request: _Optional[_Union[SurveyTpsRequest, _Mapping]] = ...) -> None: ...

class SurveyTpsRequest(_message.Message):
    __slots__ = ("subject", "n", "diagram")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    DIAGRAM_FIELD_NUMBER: _ClassVar[int]
    subject: _geometry_pb2.Subject
    n: _containers.RepeatedScalarFieldContainer[int]
    diagram: bool
    def __init__(self, subject: _Optional[_Union[_geometry_pb2.Subject, _Mapping]] = ..., n: _Optional[_Iterable[int]] = ..., diagram: _Optional[bool] = ...) -> None: ...

class DetectAnomaliesRequest(_message.Message):
    __slots__ = ("subject", "inner", "outer", "neighbours", "manifold_dimension")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    INNER_FIELD_NUMBER: _ClassVar[int]
    OUTER_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    MANIFOLD_DIMENSION_FIELD_NUMBER: _ClassVar[int]
    subject: _geometry_pb2.Subject
    inner: float
    outer: float
    neighbours: _containers.RepeatedScalarFieldContainer[int]
    manifold_dimension: int
    def __init__(self, subject: _Optional[_Union[_geometry_pb2.Subject, _Mapping]] = ..., inner: _Optional[float] = ..., outer: _Optional[float] = ..., neighbours: _Optional[_Iterable[int]] = ..., manifold_dimension: _Optional[int] = ...) -> None: ...

class ComputeDiagramsRequest(_message.Message):
    __slots__ = ("subject", "degree", "n")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    DEGREE_FIELD_NUMBER: _ClassVar[int]
    N_FIELD_NUMBER: _ClassVar[int]
    subject: _geometry_pb2.Subject
    degree: int
    n: int
    def __init__(self, subject: _Optional[_Union[_geometry_pb2.Subject, _Mapping]] = ..., degree: _Optional[int] = ..., n: _Optional[int] = ...) -> None: ...

class CompareDiagramsRequest(_message.Message):
    __slots__ = ("diagrams", "order")
    DIAGRAMS_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    diagrams: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Diagram]
    order: float
    def __init__(self, diagrams: _Optional[_Iterable[_Union[_geometry_pb2.Diagram, _Mapping]]] = ..., order: _Optional[float] = ...) -> None: ...

class ImageDiagramsRequest(_message.Message):
    __slots__ = ("diagrams", "resolution", "extent", "bandwidth")
    DIAGRAMS_FIELD_NUMBER: _ClassVar[int]
    RESOLUTION_FIELD_NUMBER: _ClassVar[int]
    EXTENT_FIELD_NUMBER: _ClassVar[int]
    BANDWIDTH_FIELD_NUMBER: _ClassVar[int]
    diagrams: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Diagram]
    resolution: int
    extent: float
    bandwidth: float
    def __init__(self, diagrams: _Optional[_Iterable[_Union[_geometry_pb2.Diagram, _Mapping]]] = ..., resolution: _Optional[int] = ..., extent: _Optional[float] = ..., bandwidth: _Optional[float] = ...) -> None: ...
