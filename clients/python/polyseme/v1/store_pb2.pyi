from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import clusters_pb2 as _clusters_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import geometry_pb2 as _geometry_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Model(_message.Message):
    __slots__ = ("name", "words", "dimensions", "language", "labels", "notes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    words: int
    dimensions: int
    language: str
    labels: str
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., words: _Optional[int] = ..., dimensions: _Optional[int] = ..., language: _Optional[str] = ..., labels: _Optional[str] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class Corpus(_message.Message):
    __slots__ = ("name", "language", "sentences", "tokens", "words", "notes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    language: str
    sentences: int
    tokens: int
    words: int
    notes: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., language: _Optional[str] = ..., sentences: _Optional[int] = ..., tokens: _Optional[int] = ..., words: _Optional[int] = ..., notes: _Optional[_Iterable[str]] = ...) -> None: ...

class File(_message.Message):
    __slots__ = ("id", "size")
    ID_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    id: str
    size: int
    def __init__(self, id: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class Study(_message.Message):
    __slots__ = ("report", "numbers")
    REPORT_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    report: File
    numbers: File
    def __init__(self, report: _Optional[_Union[File, _Mapping]] = ..., numbers: _Optional[_Union[File, _Mapping]] = ...) -> None: ...

class Evaluation(_message.Message):
    __slots__ = ("scores", "planted", "semeval")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PLANTED_FIELD_NUMBER: _ClassVar[int]
    SEMEVAL_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[VectorScore]
    planted: PlantedScores
    semeval: _containers.RepeatedCompositeFieldContainer[SemevalScore]
    def __init__(self, scores: _Optional[_Iterable[_Union[VectorScore, _Mapping]]] = ..., planted: _Optional[_Union[PlantedScores, _Mapping]] = ..., semeval: _Optional[_Iterable[_Union[SemevalScore, _Mapping]]] = ...) -> None: ...

class PlantedScores(_message.Message):
    __slots__ = ("pairs", "auc", "frequency_auc", "recovered", "controls_split", "occurrences", "accuracy", "confidence", "majority_accuracy")
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    AUC_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_AUC_FIELD_NUMBER: _ClassVar[int]
    RECOVERED_FIELD_NUMBER: _ClassVar[int]
    CONTROLS_SPLIT_FIELD_NUMBER: _ClassVar[int]
    OCCURRENCES_FIELD_NUMBER: _ClassVar[int]
    ACCURACY_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    MAJORITY_ACCURACY_FIELD_NUMBER: _ClassVar[int]
    pairs: int
    auc: float
    frequency_auc: float
    recovered: float
    controls_split: float
    occurrences: int
    accuracy: float
    confidence: float
    majority_accuracy: float
    def __init__(self, pairs: _Optional[int] = ..., auc: _Optional[float] = ..., frequency_auc: _Optional[float] = ..., recovered: _Optional[float] = ..., controls_split: _Optional[float] = ..., occurrences: _Optional[int] = ..., accuracy: _Optional[float] = ..., confidence: _Optional[float] = ..., majority_accuracy: _Optional[float] = ...) -> None: ...

class SemevalScore(_message.Message):
    __slots__ = ("system", "instances", "groups", "v_measure", "paired_f", "geometric_mean")
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    INSTANCES_FIELD_NUMBER: _ClassVar[int]
    GROUPS_FIELD_NUMBER: _ClassVar[int]
    V_MEASURE_FIELD_NUMBER: _ClassVar[int]
    PAIRED_F_FIELD_NUMBER: _ClassVar[int]
    GEOMETRIC_MEAN_FIELD_NUMBER: _ClassVar[int]
    system: str
    instances: int
    groups: float
    v_measure: float
    paired_f: float
    geometric_mean: float
    def __init__(self, system: _Optional[str] = ..., instances: _Optional[int] = ..., groups: _Optional[float] = ..., v_measure: _Optional[float] = ..., paired_f: _Optional[float] = ..., geometric_mean: _Optional[float] = ...) -> None: ...

class VectorScore(_message.Message):
    __slots__ = ("file", "section", "measure", "items", "coverage", "score", "baseline", "score_on_all")
    FILE_FIELD_NUMBER: _ClassVar[int]
    SECTION_FIELD_NUMBER: _ClassVar[int]
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    SCORE_ON_ALL_FIELD_NUMBER: _ClassVar[int]
    file: str
    section: str
    measure: str
    items: int
    coverage: float
    score: float
    baseline: float
    score_on_all: float
    def __init__(self, file: _Optional[str] = ..., section: _Optional[str] = ..., measure: _Optional[str] = ..., items: _Optional[int] = ..., coverage: _Optional[float] = ..., score: _Optional[float] = ..., baseline: _Optional[float] = ..., score_on_all: _Optional[float] = ...) -> None: ...

class Job(_message.Message):
    __slots__ = ("id", "done", "stage", "progress", "error", "model", "corpus", "file", "evaluation", "geometry", "study", "clustering", "projection", "picture", "loss", "words_per_second", "kind", "subject", "started")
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
    LOSS_FIELD_NUMBER: _ClassVar[int]
    WORDS_PER_SECOND_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    id: str
    done: bool
    stage: str
    progress: float
    error: _error_pb2.Error
    model: Model
    corpus: Corpus
    file: File
    evaluation: Evaluation
    geometry: _geometry_pb2.Geometry
    study: Study
    clustering: _clusters_pb2.Clustering
    projection: _clusters_pb2.Projection
    picture: _clusters_pb2.Picture
    loss: float
    words_per_second: float
    kind: str
    subject: str
    started: str
    def __init__(self, id: _Optional[str] = ..., done: _Optional[bool] = ..., stage: _Optional[str] = ..., progress: _Optional[float] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., model: _Optional[_Union[Model, _Mapping]] = ..., corpus: _Optional[_Union[Corpus, _Mapping]] = ..., file: _Optional[_Union[File, _Mapping]] = ..., evaluation: _Optional[_Union[Evaluation, _Mapping]] = ..., geometry: _Optional[_Union[_geometry_pb2.Geometry, _Mapping]] = ..., study: _Optional[_Union[Study, _Mapping]] = ..., clustering: _Optional[_Union[_clusters_pb2.Clustering, _Mapping]] = ..., projection: _Optional[_Union[_clusters_pb2.Projection, _Mapping]] = ..., picture: _Optional[_Union[_clusters_pb2.Picture, _Mapping]] = ..., loss: _Optional[float] = ..., words_per_second: _Optional[float] = ..., kind: _Optional[str] = ..., subject: _Optional[str] = ..., started: _Optional[str] = ...) -> None: ...

class ListModelsRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListModelsResponse(_message.Message):
    __slots__ = ("models", "next_page_token")
    MODELS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    models: _containers.RepeatedCompositeFieldContainer[Model]
    next_page_token: str
    def __init__(self, models: _Optional[_Iterable[_Union[Model, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteModelRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class DeleteModelResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListCorporaRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListCorporaResponse(_message.Message):
    __slots__ = ("corpora", "next_page_token")
    CORPORA_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    corpora: _containers.RepeatedCompositeFieldContainer[Corpus]
    next_page_token: str
    def __init__(self, corpora: _Optional[_Iterable[_Union[Corpus, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteCorpusRequest(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class DeleteCorpusResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListJobsRequest(_message.Message):
    __slots__ = ("page_size", "page_token")
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListJobsResponse(_message.Message):
    __slots__ = ("jobs", "next_page_token")
    JOBS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    jobs: _containers.RepeatedCompositeFieldContainer[Job]
    next_page_token: str
    def __init__(self, jobs: _Optional[_Iterable[_Union[Job, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetJobRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class CancelJobRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class UploadFileRequest(_message.Message):
    __slots__ = ("id", "name", "offset", "data")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    offset: int
    data: bytes
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., offset: _Optional[int] = ..., data: _Optional[bytes] = ...) -> None: ...

class DownloadFileRequest(_message.Message):
    __slots__ = ("id", "offset")
    ID_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    id: str
    offset: int
    def __init__(self, id: _Optional[str] = ..., offset: _Optional[int] = ...) -> None: ...

class DownloadFileResponse(_message.Message):
    __slots__ = ("data",)
    DATA_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    def __init__(self, data: _Optional[bytes] = ...) -> None: ...

class DeleteFileRequest(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class DeleteFileResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
