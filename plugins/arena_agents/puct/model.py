"""A network in an ONNX file, run by ONNX Runtime on one core."""

import math
import mmap
import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import arena

_TYPES = {"tensor(double)": "float64", "tensor(float16)": "float16"}
_ONLY_FATAL_ERRORS = 4
_LOCATION = re.compile(rb"\n\x08location\x12([\x01-\x7f])")
"""In a tensor's `external_data`, the key `location` and the length of its value, in protobuf."""


class Model:
    """Observations are reshaped to its input, and its smaller output is taken for the values."""

    def __init__(self, path: Path) -> None:
        arena._require_extra("onnxruntime", "onnx", "puct's model")
        import onnxruntime

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = settings.inter_op_num_threads = 1
        settings.log_severity_level = _ONLY_FATAL_ERRORS
        try:
            self._session = onnxruntime.InferenceSession(path, settings, ["CPUExecutionProvider"])
        except Exception as error:  # Its errors have no common class.
            cause = " ".join(str(error).split())[-200:]
            raise arena.UsageError(f"can't load {path.name} as an ONNX model: {cause}") from None
        inputs, outputs = self._session.get_inputs(), self._session.get_outputs()
        if (len(inputs), len(outputs)) != (1, 2):
            raise arena.UsageError(
                f"{path.name} maps {[x.name for x in inputs]} to {[x.name for x in outputs]}",
                hint="give it one input, and the outputs priors and values",
            )
        self._name, self._input = path.name, inputs[0].name
        self._type = _TYPES.get(inputs[0].type, "float32")
        shape: list[int | str | None] = inputs[0].shape or [None, None]
        rows, self._shape = shape[0], shape[1:]
        self._rows = rows if isinstance(rows, int) else None
        """The size of a batch, where the exporter has fixed it."""

    def __call__(self, observations: Any) -> tuple[Any, Any]:
        import numpy as np

        count, batch = len(observations), self._fitted(observations)
        if self._rows is None:
            outputs = self._run(batch)
        else:
            padded = np.resize(batch, (math.ceil(count / self._rows), self._rows, *batch.shape[1:]))
            parts = zip(*map(self._run, padded), strict=True)
            outputs = [np.concatenate([np.atleast_1d(x) for x in part])[:count] for part in parts]
        priors, values = sorted(outputs, key=lambda output: -output.size)
        return priors, values

    def _fitted(self, observations: Any) -> Any:
        """Planes may be flattened, but not put in another order, which a reshape would garble."""
        shape, own = self._shape, observations.shape[1:]
        if all(isinstance(length, int) for length in shape):
            if tuple(shape) not in (own, (math.prod(own),)):
                way_out = "check the game and its options"
                if tuple(shape) == (*own[1:], own[0]):
                    way_out = "the planes come first here, so begin the model with a transpose"
                raise arena.UsageError(
                    f"{self._name} takes observations of shape {tuple(shape)}, "
                    f"and this game's are {own}",
                    hint=way_out,
                )
            observations = observations.reshape(-1, *shape)
        return observations.astype(self._type, copy=False)

    def _run(self, batch: Any) -> Any:
        return self._session.run(None, {self._input: batch})


def external_weights(path: Path) -> list[str]:
    """The files in which a model keeps its weights, as PyTorch's exporter has it do."""
    with (
        suppress(OSError, ValueError),
        path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as model,
    ):
        names = [model[at.end() : at.end() + ord(at[1])] for at in _LOCATION.finditer(model)]
        return list(map(os.fsdecode, names))
    return []


def load_model(path: Path) -> Model:
    """A process loads each checkpoint once."""
    try:
        status = path.stat()
    except OSError as error:
        raise arena.UsageError(f"can't read the model {path}: {error.strerror}") from None
    return _loaded(path, status.st_mtime_ns, status.st_size)


@lru_cache(16)
def _loaded(path: Path, *_: int) -> Model:
    return Model(path)
