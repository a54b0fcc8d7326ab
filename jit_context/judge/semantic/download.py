"""Find a model's files, and try it. This is the only part of the semantic judge that uses the network."""

from pathlib import Path
from statistics import fmean

from jit_context.errors import JitError
from jit_context.judge.semantic.encoder import Encoder
from jit_context.judge.semantic.settings import PINNED_REVISIONS, Choice

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")  # smallest first
_TOKENIZER = "tokenizer.json"
_LEAST_CONTRAST = 0.02

# Each model has its own range of cosines. These requests, and the entries that they call for, show what it is.
_PROBES = (
    ("the nightly export is missing yesterday's rows", "Scheduled exports. How the data files are made each night."),
    ("make the buttons bigger on phones", "Responsive layout. Sizes and spacing of controls on small screens."),
    ("users are logged out after five minutes", "Sessions. How long a sign-in lasts, and how it is renewed."),
    ("the motor overheats at full speed", "Thermal limits. When the firmware slows the drive to cool it."),
    ("translate the welcome mail into French", "Languages. Where translated texts are kept, and who checks them."),
    ("the model's accuracy fell after retraining", "Evaluation. Comparing a newly trained classifier with the last."),
)


def prepare(name: str) -> Choice:
    """`name` is a folder, or a model on Hugging Face. Raises JitError."""
    folder = Path(name).expanduser()
    if folder.exists() or name.startswith((".", "~")) or folder.is_absolute():
        name = str(folder.resolve())
        network, tokenizer = _in_folder(folder.resolve())
    else:
        network, tokenizer = _download(name)
    try:
        unrelated, related = _range_of(Encoder(network, tokenizer))
    except Exception as error:  # the libraries' errors have no base class of their own
        raise JitError(f"{name} cannot be run as a sentence-embedding model: {_first_line(error)}") from error
    if not related - unrelated >= _LEAST_CONTRAST:
        raise JitError(
            f"{name} does not tell related sentences from unrelated ones. Choose a sentence-embedding model."
        )
    return Choice(name, network, tokenizer, unrelated, related)


def _in_folder(folder: Path) -> tuple[str, str]:
    if not folder.is_dir():
        raise JitError(f"{folder} is not a folder. Give a model's folder, or its name on Hugging Face.")
    networks = [folder / file for file in _NETWORKS if (folder / file).is_file()]
    if not networks or not (folder / _TOKENIZER).is_file():
        raise JitError(f"{folder} is not a model's folder. It needs {_TOKENIZER}, and one of {', '.join(_NETWORKS)}.")
    return str(networks[0]), str(folder / _TOKENIZER)


def _download(name: str) -> tuple[str, str]:
    """Fetch `MODEL` or `MODEL@REVISION` into Hugging Face's usual cache. Its client shows the progress."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    model, _, revision = name.partition("@")
    try:
        tokenizer = hf_hub_download(model, _TOKENIZER, revision=revision or PINNED_REVISIONS.get(model))
        commit = Path(tokenizer).parent.name  # so that both files are of one revision
        for file in _NETWORKS:
            try:
                return hf_hub_download(model, file, revision=commit), tokenizer
            except EntryNotFoundError:
                continue
    except Exception as error:  # of the client, of its HTTP library, or of the disk
        mend = "Check the name and the network, or give --model a folder."
        raise JitError(f"{name} could not be downloaded ({_first_line(error)}). {mend}") from error
    raise JitError(f"No ONNX file of {name} could be downloaded. Choose a model with one of {', '.join(_NETWORKS)}.")


def _range_of(encoder: Encoder) -> tuple[float, float]:
    requests = [encoder.embed(request) for request, _ in _PROBES]
    entries = [encoder.embed(entry) for _, entry in _PROBES]
    related = [float(request @ entry) for request, entry in zip(requests, entries, strict=True)]
    unrelated = [
        float(request @ entry)
        for place, request in enumerate(requests)
        for entry in entries[:place] + entries[place + 1 :]
    ]
    return round(fmean(unrelated), 4), round(fmean(related), 4)


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
