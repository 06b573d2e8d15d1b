"""The pretrained files that the default encoder is built on: where they are, and fetching them."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from polyseme.errors import BadFileError, MissingDataError
from polyseme.files import as_bad_file

TOKENIZER = "tokenizer.json"
WEIGHTS = "model.safetensors"
FOLDER_VARIABLE = "POLYSEME_WEIGHTS"
"""The environment variable that names a folder with those two files, in place of the hub."""


@dataclass(frozen=True)
class Pretrained:
    """A model on Hugging Face's hub, at a pinned revision.

    Attributes:
        sha256: The hash of each of its two files, by name.
        megabytes: The size of the download.
        option: For a model that not everyone needs, the option of `polyseme download` that fetches
            it, which is also the name of its subfolder in POLYSEME_WEIGHTS.
    """

    repository: str
    revision: str
    sha256: Mapping[str, str] = field(compare=False)
    megabytes: int
    option: str = ""

    @property
    def command(self) -> str:
        """The command that fetches it."""
        return "polyseme download" + f" --{self.option}" * bool(self.option)

    def folder(self) -> Path:
        """Return its folder under the one that POLYSEME_WEIGHTS names, or else in the hub's cache.

        The latter follows from the cache's documented layout. The library's own ways to look there
        are slow to import, and `hf_hub_download` can reach the network even with
        `local_files_only`.
        """
        if named := os.environ.get(FOLDER_VARIABLE):
            return Path(named, self.option).expanduser().absolute()
        from huggingface_hub.constants import HF_HUB_CACHE

        name = f"models--{self.repository.replace('/', '--')}"
        return Path(HF_HUB_CACHE, name, "snapshots", self.revision)

    def find(self, download: bool) -> Path:
        """Return the folder that holds the files, once their hashes have been checked.

        With `download`, missing files are fetched first. Without it, the network is not touched.

        Raises:
            MissingDataError: The files are not there, and cannot or may not be fetched.
            BadFileError: A file is not the one that the encoder was tuned on, or the folder that
                POLYSEME_WEIGHTS names lacks one of the English model's.
        """
        if download:
            self.download()
        folder, named = self.folder(), os.environ.get(FOLDER_VARIABLE)
        place = f"{FOLDER_VARIABLE}, {folder}," if named else "Hugging Face's cache"
        for name in self.sha256:
            if not os.path.isfile(folder / name):  # noqa: PTH113 - Path's raises in a closed folder.
                error = BadFileError if named and not self.option else MissingDataError
                raise error(f"{place} lacks the default encoder's {name}. Run: {self.command}")
            if not self._is_intact(folder / name):
                remedy = "Name another folder, or delete that file and run" if named else "Run"
                raise BadFileError(
                    f"{place} has a {name} that is damaged, or is not that of {self.repository} at "
                    f"revision {self.revision[:7]}. {remedy}: {self.command}"
                )
        return folder

    def download(self) -> None:
        """Fetch the files that are missing, with a progress bar, but no token or telemetry.

        A damaged file in the cache is fetched again. One in a folder that the user names is left
        alone, since it may be another model's.

        Raises:
            MissingDataError: A file could not be fetched or saved.
        """
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

        # The library reads its variable of this name on import, which may have been long ago.
        constants.HF_HUB_DISABLE_TELEMETRY = True
        folder, repository = self.folder(), self.repository
        own_folder = folder if os.environ.get(FOLDER_VARIABLE) else None
        for name in self.sha256:
            try:
                is_there = (folder / name).is_file()
                if is_there and (own_folder or self._is_intact(folder / name)):
                    continue
                # Offline, this fails at once, whereas the download would keep trying.
                address = hf_hub_url(repository, name, revision=self.revision)
                get_hf_file_metadata(address, token=False)
                hf_hub_download(
                    repository,
                    name,
                    revision=self.revision,
                    local_dir=own_folder,
                    force_download=is_there,
                    token=False,
                )
            except Exception as error:  # The library's, its HTTP client's, or the file system's.
                why = " ".join(str(error).split()).rstrip(".") or type(error).__name__
                raise MissingDataError(
                    f"{name} of {repository} could not be downloaded ({why}). Try again, or set "
                    f"{FOLDER_VARIABLE} to a folder that `{self.command}` has filled."
                ) from error

    def _is_intact(self, path: Path) -> bool:
        """Return whether a file has the hash of the one that the encoder was tuned on."""
        with as_bad_file(path), path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256[path.name]


ENGLISH = Pretrained(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    megabytes=91,
)
MULTILINGUAL = Pretrained(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    option="multilingual",
)
