from polyseme.v1 import clusters_pb2 as _clusters_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import files_pb2 as _files_pb2
from polyseme.v1 import geometry_pb2 as _geometry_pb2
from polyseme.v1 import models_pb2 as _models_pb2
from polyseme.v1 import tagging_pb2 as _tagging_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union
from polyseme.v1.evaluation_pb2 import Evaluation as Evaluation
from polyseme.v1.evaluation_pb2 import SenseScore as SenseScore
from polyseme.v1.evaluation_pb2 import PlantedScores as PlantedScores
from polyseme.v1.evaluation_pb2 import SemevalScore as SemevalScore
from polyseme.v1.evaluation_pb2 import VectorScore as VectorScore
from polyseme.v1.study_pb2 import Study as Study

DESCRIPTOR: _descriptor.FileDescriptor

class Job(_message.Message):
    __slots__ = ("id", "done", "stage", "progress", "error", "model", "corpus", "file", "evaluation", "geometry", "study", "clustering", "projection", "picture", "tagging", "loss", "words_per_second", "kind", "subject", "started", "output")
    ID_FIELD_NUMBER: _ClassVar[int]
    DONE_FIELD_NUMBER: _ClassVar[int]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    CORPUS_FIELD_NUMBER: _ClassVar[int]
    FILE_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    GEOMETRY_FIELD_NUMBER: _ClassVar[int]
    STUDY_FIELD_NUMBER: _ClassVar[int]
    CLUSTERING_FIELD_NUMBER: _ClassVar[int]
    PROJECTION_FIELD_NUMBER: _ClassVar[int]
    PICTURE_FIELD_NUMBER: _ClassVar[int]
    TAGGING_FIELD_NUMBER: _ClassVar[int]
    LOSS_FIELD_NUMBER: _ClassVar[int]
    WORDS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    id: str
    done: bool
    stage: str
    progress: float
    error: _error_pb2.Error
    model: _models_pb2.Model
    corpus: _models_pb2.Corpus
    file: _files_pb2.File
    evaluation: _evaluation_pb2.Evaluation
    geometry: _geometry_pb2.Geometry
    study: _study_pb2.Study
    clustering: _clusters_pb2.Clustering
    projection: _clusters_pb2.Projection
    picture: _clusters_pb2.Picture
    tagging: _tagging_pb2.Tagging
    loss: float
    words_per_second: float
    kind: str
    subject: str
    started: str
    output: str
    def __init__(self, id: _Optional[str] = ..., done: _Optional[bool] = ..., stage: _Optional[str] = ..., progress: _Optional[float] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., model: _Optional[_Union[_models_pb2.Model, _Mapping]] = ..., corpus: _Optional[_Union[_models_pb2.Corpus, _Mapping]] = ..., file: _Optional[_Union[_files_pb2.File, _Mapping]] = ..., evaluation: _Optional[_Union[_evaluation_pb2.Evaluation, _Mapping]] = ..., geometry: _Optional[_Union[_geometry_pb2.Geometry, _Mapping]] = ..., study: _Optional[_Union[_study_pb2.Study, _Mapping]] = ..., clustering: _Optional[_Union[_clusters_pb2.Clustering, _Mapping]] = ..., projection: _Optional[_Union[_clusters_pb2.Projection, _Mapping]] = ..., picture: _Optional[_Union[_clusters_pb2.Picture, _Mapping]] = ..., tagging: _Optional[_Union[_tagging_pb2.Tagging, _Mapping]] = ..., loss: _Optional[float] = ..., words_per_second: _Optional[float] = ..., kind: _Optional[str] = ..., subject: _Optional[str] = ..., started: _Optional[str] = ..., output: _Optional[str] = ...) -> None: ...
