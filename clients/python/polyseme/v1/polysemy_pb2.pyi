from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import corpus_pb2 as _corpus_pb2
from polyseme.v1 import error_pb2 as _error_pb2
from polyseme.v1 import store_pb2 as _store_pb2
from polyseme.v1 import views_pb2 as _views_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PredictPolysemyRequest(_message.Message):
    __slots__ = ("word", "model", "preset")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    preset: str
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ..., preset: _Optional[str] = ...) -> None: ...

class BatchPredictPolysemyRequest(_message.Message):
    __slots__ = ("words", "model", "preset")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    preset: str
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., preset: _Optional[str] = ...) -> None: ...

class BatchPredictPolysemyResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Prediction]
    def __init__(self, results: _Optional[_Iterable[_Union[Prediction, _Mapping]]] = ...) -> None: ...

class Prediction(_message.Message):
    __slots__ = ("word", "error", "probability", "sense_count", "sense_count_low", "sense_count_high", "dictionary_senses", "tps", "dimension", "frequency", "search", "note", "ambiguous", "ambiguity", "senses")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    PROBABILITY_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_LOW_FIELD_NUMBER: _ClassVar[int]
    SENSE_COUNT_HIGH_FIELD_NUMBER: _ClassVar[int]
    DICTIONARY_SENSES_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    FREQUENCY_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITY_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    probability: float
    sense_count: float
    sense_count_low: float
    sense_count_high: float
    dictionary_senses: int
    tps: float
    dimension: float
    frequency: float
    search: str
    note: str
    ambiguous: bool
    ambiguity: float
    senses: _containers.RepeatedCompositeFieldContainer[Sense]
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., probability: _Optional[float] = ..., sense_count: _Optional[float] = ..., sense_count_low: _Optional[float] = ..., sense_count_high: _Optional[float] = ..., dictionary_senses: _Optional[int] = ..., tps: _Optional[float] = ..., dimension: _Optional[float] = ..., frequency: _Optional[float] = ..., search: _Optional[str] = ..., note: _Optional[str] = ..., ambiguous: _Optional[bool] = ..., ambiguity: _Optional[float] = ..., senses: _Optional[_Iterable[_Union[Sense, _Mapping]]] = ...) -> None: ...

class Sense(_message.Message):
    __slots__ = ("id", "weight", "words", "share", "examples", "vector")
    ID_FIELD_NUMBER: _ClassVar[int]
    WEIGHT_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    SHARE_FIELD_NUMBER: _ClassVar[int]
    EXAMPLES_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    weight: float
    words: _containers.RepeatedScalarFieldContainer[str]
    share: float
    examples: _containers.RepeatedCompositeFieldContainer[_corpus_pb2.Example]
    vector: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, id: _Optional[str] = ..., weight: _Optional[float] = ..., words: _Optional[_Iterable[str]] = ..., share: _Optional[float] = ..., examples: _Optional[_Iterable[_Union[_corpus_pb2.Example, _Mapping]]] = ..., vector: _Optional[_Iterable[float]] = ...) -> None: ...

class WordSenses(_message.Message):
    __slots__ = ("word", "error", "ambiguous", "ambiguity", "senses", "note")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    AMBIGUOUS_FIELD_NUMBER: _ClassVar[int]
    AMBIGUITY_FIELD_NUMBER: _ClassVar[int]
    SENSES_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    ambiguous: bool
    ambiguity: float
    senses: _containers.RepeatedCompositeFieldContainer[Sense]
    note: str
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., ambiguous: _Optional[bool] = ..., ambiguity: _Optional[float] = ..., senses: _Optional[_Iterable[_Union[Sense, _Mapping]]] = ..., note: _Optional[str] = ...) -> None: ...

class FindSensesRequest(_message.Message):
    __slots__ = ("words", "model")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ...) -> None: ...

class FindSensesResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[WordSenses]
    def __init__(self, results: _Optional[_Iterable[_Union[WordSenses, _Mapping]]] = ...) -> None: ...

class ListAmbiguousRequest(_message.Message):
    __slots__ = ("model", "page_size", "page_token", "contains", "only_terms")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    CONTAINS_FIELD_NUMBER: _ClassVar[int]
    ONLY_TERMS_FIELD_NUMBER: _ClassVar[int]
    model: str
    page_size: int
    page_token: str
    contains: str
    only_terms: bool
    def __init__(self, model: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., contains: _Optional[str] = ..., only_terms: _Optional[bool] = ...) -> None: ...

class ListAmbiguousResponse(_message.Message):
    __slots__ = ("words", "next_page_token", "total")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedCompositeFieldContainer[WordSenses]
    next_page_token: str
    total: int
    def __init__(self, words: _Optional[_Iterable[_Union[WordSenses, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total: _Optional[int] = ...) -> None: ...

class TabulateAmbiguousRequest(_message.Message):
    __slots__ = ("model", "top", "contains", "only_terms")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    CONTAINS_FIELD_NUMBER: _ClassVar[int]
    ONLY_TERMS_FIELD_NUMBER: _ClassVar[int]
    model: str
    top: int
    contains: str
    only_terms: bool
    def __init__(self, model: _Optional[str] = ..., top: _Optional[int] = ..., contains: _Optional[str] = ..., only_terms: _Optional[bool] = ...) -> None: ...

class TabulateAmbiguousResponse(_message.Message):
    __slots__ = ("csv",)
    CSV_FIELD_NUMBER: _ClassVar[int]
    csv: str
    def __init__(self, csv: _Optional[str] = ...) -> None: ...

class ProfileWordRequest(_message.Message):
    __slots__ = ("word", "model")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class Profile(_message.Message):
    __slots__ = ("prediction", "neighbours", "deaths", "tps", "dimension")
    PREDICTION_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    DEATHS_FIELD_NUMBER: _ClassVar[int]
    TPS_FIELD_NUMBER: _ClassVar[int]
    DIMENSION_FIELD_NUMBER: _ClassVar[int]
    prediction: Prediction
    neighbours: _containers.RepeatedCompositeFieldContainer[_views_pb2.NearWord]
    deaths: _containers.RepeatedScalarFieldContainer[float]
    tps: _views_pb2.Standing
    dimension: _views_pb2.Standing
    def __init__(self, prediction: _Optional[_Union[Prediction, _Mapping]] = ..., neighbours: _Optional[_Iterable[_Union[_views_pb2.NearWord, _Mapping]]] = ..., deaths: _Optional[_Iterable[float]] = ..., tps: _Optional[_Union[_views_pb2.Standing, _Mapping]] = ..., dimension: _Optional[_Union[_views_pb2.Standing, _Mapping]] = ...) -> None: ...

class MapVocabularyRequest(_message.Message):
    __slots__ = ("model", "top")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    model: str
    top: int
    def __init__(self, model: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class Use(_message.Message):
    __slots__ = ("word", "sentence")
    WORD_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    word: str
    sentence: str
    def __init__(self, word: _Optional[str] = ..., sentence: _Optional[str] = ...) -> None: ...

class DisambiguateRequest(_message.Message):
    __slots__ = ("uses", "model")
    USES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    uses: _containers.RepeatedCompositeFieldContainer[Use]
    model: str
    def __init__(self, uses: _Optional[_Iterable[_Union[Use, _Mapping]]] = ..., model: _Optional[str] = ...) -> None: ...

class DisambiguateTextRequest(_message.Message):
    __slots__ = ("text", "model")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    text: str
    model: str
    def __init__(self, text: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class DisambiguateResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Disambiguation]
    def __init__(self, results: _Optional[_Iterable[_Union[Disambiguation, _Mapping]]] = ...) -> None: ...

class Disambiguation(_message.Message):
    __slots__ = ("word", "error", "sense", "confidence", "decided", "start", "end", "note", "context")
    WORD_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SENSE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    DECIDED_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    CONTEXT_FIELD_NUMBER: _ClassVar[int]
    word: str
    error: _error_pb2.Error
    sense: Sense
    confidence: float
    decided: bool
    start: int
    end: int
    note: str
    context: str
    def __init__(self, word: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., sense: _Optional[_Union[Sense, _Mapping]] = ..., confidence: _Optional[float] = ..., decided: _Optional[bool] = ..., start: _Optional[int] = ..., end: _Optional[int] = ..., note: _Optional[str] = ..., context: _Optional[str] = ...) -> None: ...

class InduceSensesRequest(_message.Message):
    __slots__ = ("sentences", "word", "model", "encoder")
    SENTENCES_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    sentences: _containers.RepeatedScalarFieldContainer[str]
    word: str
    model: str
    encoder: str
    def __init__(self, sentences: _Optional[_Iterable[str]] = ..., word: _Optional[str] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

class InduceSensesResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[GroupedSentence]
    def __init__(self, results: _Optional[_Iterable[_Union[GroupedSentence, _Mapping]]] = ...) -> None: ...

class GroupedSentence(_message.Message):
    __slots__ = ("text", "error", "group")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    text: str
    error: _error_pb2.Error
    group: int
    def __init__(self, text: _Optional[str] = ..., error: _Optional[_Union[_error_pb2.Error, _Mapping]] = ..., group: _Optional[int] = ...) -> None: ...

class ExportSensesRequest(_message.Message):
    __slots__ = ("model", "format")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    model: str
    format: str
    def __init__(self, model: _Optional[str] = ..., format: _Optional[str] = ...) -> None: ...

class EvaluatePlantedRequest(_message.Message):
    __slots__ = ("model", "pairs", "seed")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PAIRS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    model: str
    pairs: int
    seed: int
    def __init__(self, model: _Optional[str] = ..., pairs: _Optional[int] = ..., seed: _Optional[int] = ...) -> None: ...

class EvaluateSemevalRequest(_message.Message):
    __slots__ = ("files", "model", "encoder")
    FILES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    model: str
    encoder: str
    def __init__(self, files: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

class FindRelationsRequest(_message.Message):
    __slots__ = ("word", "model")
    WORD_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    word: str
    model: str
    def __init__(self, word: _Optional[str] = ..., model: _Optional[str] = ...) -> None: ...

class FindRelationsResponse(_message.Message):
    __slots__ = ("relations",)
    RELATIONS_FIELD_NUMBER: _ClassVar[int]
    relations: _containers.RepeatedCompositeFieldContainer[Relation]
    def __init__(self, relations: _Optional[_Iterable[_Union[Relation, _Mapping]]] = ...) -> None: ...

class Relation(_message.Message):
    __slots__ = ("relation", "word", "similarity", "rank")
    RELATION_FIELD_NUMBER: _ClassVar[int]
    WORD_FIELD_NUMBER: _ClassVar[int]
    SIMILARITY_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    relation: str
    word: str
    similarity: float
    rank: int
    def __init__(self, relation: _Optional[str] = ..., word: _Optional[str] = ..., similarity: _Optional[float] = ..., rank: _Optional[int] = ...) -> None: ...

class FitPredictorRequest(_message.Message):
    __slots__ = ("model", "labels", "replace", "preset", "sample")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    REPLACE_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    SAMPLE_FIELD_NUMBER: _ClassVar[int]
    model: str
    labels: str
    replace: bool
    preset: str
    sample: int
    def __init__(self, model: _Optional[str] = ..., labels: _Optional[str] = ..., replace: _Optional[bool] = ..., preset: _Optional[str] = ..., sample: _Optional[int] = ...) -> None: ...

class ExportFeaturesRequest(_message.Message):
    __slots__ = ("model", "words", "top", "features", "format", "exact")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    EXACT_FIELD_NUMBER: _ClassVar[int]
    model: str
    words: _containers.RepeatedScalarFieldContainer[str]
    top: int
    features: str
    format: str
    exact: bool
    def __init__(self, model: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., top: _Optional[int] = ..., features: _Optional[str] = ..., format: _Optional[str] = ..., exact: _Optional[bool] = ...) -> None: ...

class EvaluatePredictorRequest(_message.Message):
    __slots__ = ("model", "preset")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    PRESET_FIELD_NUMBER: _ClassVar[int]
    model: str
    preset: str
    def __init__(self, model: _Optional[str] = ..., preset: _Optional[str] = ...) -> None: ...

class EvaluatePredictorResponse(_message.Message):
    __slots__ = ("scores",)
    SCORES_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[Scores]
    def __init__(self, scores: _Optional[_Iterable[_Union[Scores, _Mapping]]] = ...) -> None: ...

class Scores(_message.Message):
    __slots__ = ("predictor", "words", "pearson_r", "auc", "calibration_error", "coverage")
    PREDICTOR_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    PEARSON_R_FIELD_NUMBER: _ClassVar[int]
    AUC_FIELD_NUMBER: _ClassVar[int]
    CALIBRATION_ERROR_FIELD_NUMBER: _ClassVar[int]
    COVERAGE_FIELD_NUMBER: _ClassVar[int]
    predictor: str
    words: int
    pearson_r: float
    auc: float
    calibration_error: float
    coverage: float
    def __init__(self, predictor: _Optional[str] = ..., words: _Optional[int] = ..., pearson_r: _Optional[float] = ..., auc: _Optional[float] = ..., calibration_error: _Optional[float] = ..., coverage: _Optional[float] = ...) -> None: ...
