from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Evaluation(_message.Message):
    __slots__ = ("scores", "planted", "semeval", "senses")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PLANTED_FIELD_NUMBER: _ClassVar[int]
    SEMEVAL_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[VectorScore]
    planted: PlantedScores
    semeval: _containers.RepeatedCompositeFieldContainer[SemevalScore]
    senses: _containers.RepeatedCompositeFieldContainer[SenseScore]
    def __init__(self, scores: _Optional[_Iterable[_Union[VectorScore, _Mapping]]] = ..., planted: _Optional[_Union[PlantedScores, _Mapping]] = ..., semeval: _Optional[_Iterable[_Union[SemevalScore, _Mapping]]] = ..., senses: _Optional[_Iterable[_Union[SenseScore, _Mapping]]] = ...) -> None: ...

class SenseScore(_message.Message):
    __slots__ = ("dataset", "measure", "items", "score", "baseline", "baseline_name", "encoder")
    DATASET_FIELD_NUMBER: _ClassVar[int]
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    BASELINE_FIELD_NUMBER: _ClassVar[int]
    BASELINE_NAME_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    dataset: str
    measure: str
    items: int
    score: float
    baseline: float
    baseline_name: str
    encoder: str
    def __init__(self, dataset: _Optional[str] = ..., measure: _Optional[str] = ..., items: _Optional[int] = ..., score: _Optional[float] = ..., baseline: _Optional[float] = ..., baseline_name: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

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
