"""A loaded model. Importing this module loads the libraries of the `semantic` extra."""

import os

# These are read while the libraries load. Left alone, onnxruntime and the hub's client report their use.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads takes longer than our few sums

import numpy
import onnxruntime
import tokenizers
from numpy.typing import NDArray

from jit_context.index.passages import split_off_pasted, without_hosts

Vectors = NDArray[numpy.float32]

_PROMPT_TOKENS = 80  # the time that a prompt costs grows with this
_PROMPT_START, _PROMPT_END = 210, 110  # in characters, which come to about as many tokens
_ENTRY_TOKENS = 128
_CHARACTERS_PER_TOKEN = 12  # at most, in any text worth reading
_ONLY_FATAL = 4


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
