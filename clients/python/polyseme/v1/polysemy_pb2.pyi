from google.api import annotations_pb2 as _annotations_pb2
from polyseme.v1 import files_pb2 as _files_pb2
from polyseme.v1 import job_pb2 as _job_pb2
from polyseme.v1 import evaluation_pb2 as _evaluation_pb2
from polyseme.v1 import study_pb2 as _study_pb2
from polyseme.v1 import models_pb2 as _models_pb2
from polyseme.v1 import comparison_pb2 as _comparison_pb2
from polyseme.v1 import inventory_pb2 as _inventory_pb2
from polyseme.v1 import predictions_pb2 as _predictions_pb2
from polyseme.v1 import senses_pb2 as _senses_pb2
from polyseme.v1 import tagging_pb2 as _tagging_pb2
from polyseme.v1 import views_pb2 as _views_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union
from polyseme.v1.comparison_pb2 import CompareModelsRequest as CompareModelsRequest
from polyseme.v1.comparison_pb2 import CompareModelsResponse as CompareModelsResponse
from polyseme.v1.comparison_pb2 import Comparison as Comparison
from polyseme.v1.comparison_pb2 import ComparedSense as ComparedSense
from polyseme.v1.inventory_pb2 import Edit as Edit
from polyseme.v1.inventory_pb2 import CopyModelRequest as CopyModelRequest
from polyseme.v1.inventory_pb2 import AddSenseRequest as AddSenseRequest
from polyseme.v1.inventory_pb2 import RenameSenseRequest as RenameSenseRequest
from polyseme.v1.inventory_pb2 import MergeSensesRequest as MergeSensesRequest
from polyseme.v1.inventory_pb2 import SplitSenseRequest as SplitSenseRequest
from polyseme.v1.inventory_pb2 import RemoveSenseRequest as RemoveSenseRequest
from polyseme.v1.inventory_pb2 import MoveExampleRequest as MoveExampleRequest
from polyseme.v1.inventory_pb2 import UndoEditRequest as UndoEditRequest
from polyseme.v1.inventory_pb2 import ListEditsRequest as ListEditsRequest
from polyseme.v1.inventory_pb2 import ListEditsResponse as ListEditsResponse
from polyseme.v1.inventory_pb2 import ImportGlossaryRequest as ImportGlossaryRequest
from polyseme.v1.inventory_pb2 import ExportGlossaryRequest as ExportGlossaryRequest
from polyseme.v1.predictions_pb2 import Prediction as Prediction
from polyseme.v1.predictions_pb2 import Scores as Scores
from polyseme.v1.senses_pb2 import Sense as Sense
from polyseme.v1.senses_pb2 import WordSenses as WordSenses
from polyseme.v1.senses_pb2 import Disambiguation as Disambiguation
from polyseme.v1.senses_pb2 import TextSenses as TextSenses
from polyseme.v1.senses_pb2 import GroupedSentence as GroupedSentence
from polyseme.v1.tagging_pb2 import TagFilesRequest as TagFilesRequest
from polyseme.v1.tagging_pb2 import Tagging as Tagging
from polyseme.v1.tagging_pb2 import Tag as Tag
from polyseme.v1.views_pb2 import Profile as Profile
from polyseme.v1.views_pb2 import NearWord as NearWord
from polyseme.v1.views_pb2 import Standing as Standing
from polyseme.v1.views_pb2 import Atlas as Atlas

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
    results: _containers.RepeatedCompositeFieldContainer[_predictions_pb2.Prediction]
    def __init__(self, results: _Optional[_Iterable[_Union[_predictions_pb2.Prediction, _Mapping]]] = ...) -> None: ...

class FindSensesRequest(_message.Message):
    __slots__ = ("words", "model", "all")
    WORDS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ALL_FIELD_NUMBER: _ClassVar[int]
    words: _containers.RepeatedScalarFieldContainer[str]
    model: str
    all: bool
    def __init__(self, words: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., all: _Optional[bool] = ...) -> None: ...

class FindSensesResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_senses_pb2.WordSenses]
    def __init__(self, results: _Optional[_Iterable[_Union[_senses_pb2.WordSenses, _Mapping]]] = ...) -> None: ...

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
    words: _containers.RepeatedCompositeFieldContainer[_senses_pb2.WordSenses]
    next_page_token: str
    total: int
    def __init__(self, words: _Optional[_Iterable[_Union[_senses_pb2.WordSenses, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., total: _Optional[int] = ...) -> None: ...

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

class MapVocabularyRequest(_message.Message):
    __slots__ = ("model", "top")
    MODEL_FIELD_NUMBER: _ClassVar[int]
    TOP_FIELD_NUMBER: _ClassVar[int]
    model: str
    top: int
    def __init__(self, model: _Optional[str] = ..., top: _Optional[int] = ...) -> None: ...

class Use(_message.Message):
    __slots__ = ("word", "sentence", "start", "pos")
    WORD_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    POS_FIELD_NUMBER: _ClassVar[int]
    word: str
    sentence: str
    start: int
    pos: str
    def __init__(self, word: _Optional[str] = ..., sentence: _Optional[str] = ..., start: _Optional[int] = ..., pos: _Optional[str] = ...) -> None: ...

class DisambiguateRequest(_message.Message):
    __slots__ = ("uses", "model", "encoder")
    USES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    uses: _containers.RepeatedCompositeFieldContainer[Use]
    model: str
    encoder: str
    def __init__(self, uses: _Optional[_Iterable[_Union[Use, _Mapping]]] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

class DisambiguateTextRequest(_message.Message):
    __slots__ = ("text", "model", "document", "encoder")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    DOCUMENT_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    text: str
    model: str
    document: _files_pb2.Document
    encoder: str
    def __init__(self, text: _Optional[str] = ..., model: _Optional[str] = ..., document: _Optional[_Union[_files_pb2.Document, _Mapping]] = ..., encoder: _Optional[str] = ...) -> None: ...

class BatchDisambiguateTextRequest(_message.Message):
    __slots__ = ("texts", "model", "encoder")
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.RepeatedScalarFieldContainer[str]
    model: str
    encoder: str
    def __init__(self, texts: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

class BatchDisambiguateTextResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_senses_pb2.TextSenses]
    def __init__(self, results: _Optional[_Iterable[_Union[_senses_pb2.TextSenses, _Mapping]]] = ...) -> None: ...

class DisambiguateResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_senses_pb2.Disambiguation]
    def __init__(self, results: _Optional[_Iterable[_Union[_senses_pb2.Disambiguation, _Mapping]]] = ...) -> None: ...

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
    results: _containers.RepeatedCompositeFieldContainer[_senses_pb2.GroupedSentence]
    def __init__(self, results: _Optional[_Iterable[_Union[_senses_pb2.GroupedSentence, _Mapping]]] = ...) -> None: ...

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

class EvaluateSensesRequest(_message.Message):
    __slots__ = ("files", "model", "encoder")
    FILES_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    ENCODER_FIELD_NUMBER: _ClassVar[int]
    files: _containers.RepeatedScalarFieldContainer[str]
    model: str
    encoder: str
    def __init__(self, files: _Optional[_Iterable[str]] = ..., model: _Optional[str] = ..., encoder: _Optional[str] = ...) -> None: ...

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
    scores: _containers.RepeatedCompositeFieldContainer[_predictions_pb2.Scores]
    def __init__(self, scores: _Optional[_Iterable[_Union[_predictions_pb2.Scores, _Mapping]]] = ...) -> None: ...
