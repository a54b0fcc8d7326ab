"""Find a model's files, load it and try it. Importing this module loads the libraries of the `semantic` extra.

Only `prepare` uses the network.
"""

import os
from pathlib import Path
from statistics import fmean

# These are read while the libraries load. Left alone, onnxruntime and the hub's client report their use.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than our few sums

import numpy
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from jit_context.errors import JitError
from jit_context.index.passages import split_off_pasted, without_hosts
from jit_context.judge.semantic.settings import PINNED_REVISIONS, Choice

Vectors = NDArray[numpy.float32]

_PROMPT_TOKENS = 80  # the time that a prompt costs grows with this
_PROMPT_START, _PROMPT_END = 210, 110  # in characters, which come to about as many tokens
_ENTRY_TOKENS = 128
_CHARACTERS_PER_TOKEN = 12  # at most, in any text worth reading
_ONLY_FATAL = 4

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


class Encoder:
    def __init__(self, network: str, tokenizer: str) -> None:
        onnxruntime.disable_telemetry_events()  # on Windows, where the variable does not cover it all
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer).compile()

    def embed_prompt(self, prompt: str) -> Vectors:
        """Embed what was typed. Of a long text that is the start and the end, where a request usually stands."""
        prose = split_off_pasted(without_hosts(prompt))[0].strip() or prompt
        if len(prose) > _PROMPT_START + _PROMPT_END:
            prose = f"{prose[:_PROMPT_START]} {prose[-_PROMPT_END:]}"
        return self.embed(prose, _PROMPT_TOKENS)

    def embed(self, text: str, most_tokens: int = _ENTRY_TOKENS) -> Vectors:
        """A vector of length 1. Texts go one at a time: in a batch, a quantised model lets them affect each other."""
        text = text[: most_tokens * _CHARACTERS_PER_TOKEN].encode(errors="replace").decode()
        encoding = self._tokenizer.encode(text, padding=None, truncation=tokenizers.Truncation(most_tokens))
        ids = numpy.array([encoding.ids], dtype=numpy.int64)
        known = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
        vector: Vectors = numpy.atleast_2d(output).mean(axis=0, dtype=numpy.float32)  # of a row for each token
        return vector / numpy.linalg.norm(vector)


def prepare(name: str) -> Choice:
    """Get a model ready to be chosen. `name` is a folder, or a model on Hugging Face. Raises JitError."""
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
