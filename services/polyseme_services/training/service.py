"""The handlers of TrainingService."""

import os
import shutil
from pathlib import Path

from polyseme.v1 import training_pb2 as pb
from polyseme.v1.job_pb2 import Job
from polyseme_services.catalogue.descriptions import describe_model
from polyseme_services.corpus.shards import Corpus
from polyseme_services.handlers.base import Service
from polyseme_services.runtime.work import Progress
from polyseme_services.training.placement import resolve_settings
from polyseme_services.training.requests import chosen_settings
from polyseme_services.vectors.model import CORPUS, why_model_is_unusable


class TrainingService(Service):
    """Trains word vectors on corpora that are already in the store."""

    def train_vectors(self, request: pb.TrainVectorsRequest) -> Job:
        """Check the settings, and start a job that trains a model on a stored corpus."""
        destination = self.models.destination(request.name, request.replace)
        corpus = self.corpora.find(request.corpus)
        chosen = chosen_settings(request.settings, self.compute)
        resolve_settings(Corpus(corpus), chosen, self.compute)

        def train(draft: Path, progress: Progress) -> Job:
            """Train in the job's draft folder, beside the linked corpus, and publish the model."""
            from polyseme_services.training.models import write_trained_model

            # Hard links cost no space, and keep the model's examples if the corpus is replaced.
            shutil.copytree(corpus, draft / CORPUS, copy_function=os.link)
            write_trained_model(draft, Corpus(draft / CORPUS), chosen, self.compute, progress)
            destination.check_usable(draft, why_model_is_unusable)
            folder = destination.publish(draft, progress)
            return Job(model=describe_model(request.name, folder))

        return self.jobs.start(train, destinations=[destination])
