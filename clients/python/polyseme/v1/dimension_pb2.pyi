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

class EstimateDimensionRequest(_message.Message):
    __slots__ = ("words", "model", "estimator", "k", "exact", "allow_job", "k_values", "estimator_values")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ESTIMATOR_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    ALLOW_JOB_FIELD_NUMBER: _ClassVar[int]
    K_VALUES_FIELD_NUMBER: _ClassVar[int]
    ESTIMATOR_VALUES_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    estimator: str
    k: int
    exact: bool
    allow_job: bool
    k_values: _containers.RepeatedScalarFieldContainer[int]
    estimator_values: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., estimator: _Optional[str] = ..., k: _Optional[int] = ..., exact: _Optional[bool] = ..., allow_job: _Optional[bool] = ..., k_values: _Optional[_Iterable[int]] = ..., estimator_values: _Optional[_Iterable[str]] = ...) -> None: ...

class EstimateDimensionResponse(_message.Message):
    __slots__ = ("results", "job_request")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    JOB_REQUEST_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_geometry_pb2.Dimension]
    job_request: SurveyDimensionRequest
    def __init__(self, results: _Optional[_Iterable[_Union[_geometry_pb2.Dimension, _Mapping]]] = ..., job_request: _Optional[_Union[SurveyDimensionRequest, _Mapping]] = ...) -> None: ...

class SurveyDimensionRequest(_message.Message):
    __slots__ = ("subject", "estimators", "k")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    ESTIMATORS_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    subject: _geometry_pb2.Subject
    estimators: _containers.RepeatedScalarFieldContainer[str]
    k: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, subject: _Optional[_Union[_geometry_pb2.Subject, _Mapping]] = ..., estimators: _Optional[_Iterable[str]] = ..., k: _Optional[_Iterable[int]] = ...) -> None: ...

class EstimateGlobalDimensionRequest(_message.Message):
    __slots__ = ("subject", "estimators", "k")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    ESTIMATORS_FIELD_NUMBER: _ClassVar[int]
    K_FIELD_NUMBER: _ClassVar[int]
    subject: _geometry_pb2.Subject
    estimators: _containers.RepeatedScalarFieldContainer[str]
    k: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, subject: _Optional[_Union[_geometry_pb2.Subject, _Mapping]] = ..., estimators: _Optional[_Iterable[str]] = ..., k: _Optional[_Iterable[int]] = ...) -> None: ...
