"""Whether this process's GPU can run a training.

That PyTorch counts a GPU says little. The driver may be too old for PyTorch's CUDA, the GPU too
old for its kernels, its shared memory too small for the window, or Triton's C compiler absent.
One real step, with the training's own settings, reveals each of these.
"""

import numpy as np

from polyseme.settings import TrainingSettings
from polyseme_services.training.cpu_kernel import new_weights

_WORKING_BYTES = 1 << 30
_LONGEST_CAUSE = 300


def why_gpu_cannot_train(words: int, settings: TrainingSettings) -> str:
    """Say why the GPU cannot train that many words with these settings, or return ""."""
    try:
        if lack := _lack_of_memory(words, settings):
            return lack
        _take_one_step(settings)
    except Exception as error:  # PyTorch, Triton and the compiler each have their own.
        cause = " ".join(str(error).split())[:_LONGEST_CAUSE].rstrip(".")
        return f"The GPU cannot run the training kernel ({type(error).__name__}: {cause})."
    return ""


def _lack_of_memory(words: int, settings: TrainingSettings) -> str:
    """Say so if the GPU has too little free memory to train that many words, or return ""."""
    import torch

    from polyseme_services.training.gpu_kernel import DEVICE

    if DEVICE != "cuda":
        return ""
    copies = 2 if settings.workers > 1 else 1  # Workers also keep the weights of their last merge.
    need = copies * words * new_weights(1, settings.dimensions).nbytes + _WORKING_BYTES
    torch.cuda.empty_cache()  # Of an earlier job in this process.
    if need <= (free := torch.cuda.mem_get_info()[0]):
        return ""
    return (
        f"Training needs {need / 1e9:.1f} GB on the GPU, which has {free / 1e9:.1f} GB free. "
        "Lower `dimensions` or `max_words`."
    )


def _take_one_step(settings: TrainingSettings) -> None:
    """Compile the kernel for these settings and run it on two words, to raise any error early."""
    import torch

    from polyseme_services.training import gpu_kernel

    words = np.arange(2, dtype=np.int32)
    arrays = {
        "weights": new_weights(len(words), settings.dimensions),
        "tokens": words,
        "stay": np.ones(len(words), np.float32),
        "alias": words,
        "damping": np.ones(2 * len(words), np.float32),
    }
    gpu_kernel.train_windows(
        **{name: torch.from_numpy(array).to(gpu_kernel.DEVICE) for name, array in arrays.items()},
        rates=(settings.learning_rate, settings.learning_rate),
        seed=0,
        batch=1,
        window=settings.window,
        negatives=settings.negatives,
        cbow=settings.algorithm == "cbow",
    )
