from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TrainingSettings(_message.Message):
    __slots__ = ("dimensions", "epochs", "window", "negatives", "sample", "min_count", "max_words", "learning_rate", "threads", "seed", "algorithm", "noise_exponent", "min_learning_rate", "batch_size", "device", "workers", "syncs")
    DIMENSIONS_FIELD_NUMBER: _ClassVar[int]
    EPOCHS_FIELD_NUMBER: _ClassVar[int]
    WINDOW_FIELD_NUMBER: _ClassVar[int]
    NEGATIVES_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    MIN_COUNT_FIELD_NUMBER: _ClassVar[int]
    MAX_WORDS_FIELD_NUMBER: _ClassVar[int]
    LEARNING_RATE_FIELD_NUMBER: _ClassVar[int]
    THREADS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    NOISE_EXPONENT_FIELD_NUMBER: _ClassVar[int]
    MIN_LEARNING_RATE_FIELD_NUMBER: _ClassVar[int]
    BATCH_SIZE_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    SYNCS_FIELD_NUMBER: _ClassVar[int]
    dimensions: int
    epochs: int
    window: int
    negatives: int
    sample: float
    min_count: int
    max_words: int
    learning_rate: float
    threads: int
    seed: int
    algorithm: str
    noise_exponent: float
    min_learning_rate: float
    batch_size: int
    device: str
    workers: int
    syncs: int
    def __init__(self, dimensions: _Optional[int] = ..., epochs: _Optional[int] = ..., window: _Optional[int] = ..., negatives: _Optional[int] = ..., sample: _Optional[float] = ..., min_count: _Optional[int] = ..., max_words: _Optional[int] = ..., learning_rate: _Optional[float] = ..., threads: _Optional[int] = ..., seed: _Optional[int] = ..., algorithm: _Optional[str] = ..., noise_exponent: _Optional[float] = ..., min_learning_rate: _Optional[float] = ..., batch_size: _Optional[int] = ..., device: _Optional[str] = ..., workers: _Optional[int] = ..., syncs: _Optional[int] = ...) -> None: ...

class TrainVectorsRequest(_message.Message):
    __slots__ = ("name", "corpus", "settings", "replace")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CORPUS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    name: str
    corpus: str
    settings: TrainingSettings
    replace: bool
    def __init__(self, name: _Optional[str] = ..., corpus: _Optional[str] = ..., settings: _Optional[_Union[TrainingSettings, _Mapping]] = ..., replace: _Optional[bool] = ...) -> None: ...
