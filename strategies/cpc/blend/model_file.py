"""A saved keyword model: a numpy archive of plain arrays, one of them a JSON header. It holds no pickle."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from protocol.errors import UserError
from protocol.storage import refuse_overwrite, replacing
from protocol.version import VERSION
from strategies.cpc.blend.judge import Judge
from strategies.cpc.blend.regressor import CpcRegressor
from strategies.cpc.blend.witnesses import Witnesses
from strategies.cpc.extra import library
from strategies.cpc.resources import ENCODER, encoder_digest

FORMAT, FORMAT_VERSION = "tacaa-keyword-model", 1
MAX_BYTES = 8 << 30


def save_cpc_model(
    model: CpcRegressor, path: str | Path, about: Mapping[str, Any] | None = None, overwrite: bool = False
) -> None:
    """`about` is kept beside the model; its `currency` is checked when the model is evaluated."""
    refuse_overwrite(Path(path), overwrite)
    header = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "tacaa_version": VERSION,
        "seed": model.random_state,
        "fast": model.fast,
        "encoder": encoder_digest(),
        "about": dict(about or {}),
        "trees": [trees.model_to_string() for trees in model.judge_.trees],
    }
    arrays = {
        **{name: value for name, value in vars(model.judge_).items() if name != "trees"},
        **vars(model.witnesses_),
        "index": library("faiss").serialize_index(model.witnesses_.index),
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
    }
    with replacing(Path(path)) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def load_cpc_model(path: str | Path) -> tuple[CpcRegressor, dict[str, Any]]:
    """The model, and the `about` with which it was saved."""
    faiss, lightgbm = library("faiss"), library("lightgbm")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise UserError(f"{path} holds over {MAX_BYTES >> 30} GiB, too much for a keyword model")
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        header = json.loads(arrays.pop("header").tobytes())
        _check(header, path)
        model = CpcRegressor(header["seed"], fast=header["fast"])
        trees = [lightgbm.Booster(model_str=text) for text in header["trees"]]
        model.judge_ = Judge(
            arrays.pop("attention"), trees, arrays.pop("overall"), arrays.pop("usual"), arrays.pop("margin")
        )
        model.witnesses_ = Witnesses(**{**arrays, "index": faiss.deserialize_index(arrays["index"])})
        return model, dict(header["about"])
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, RuntimeError, EOFError) as error:
        raise UserError(f"{path} is not a whole model from `tacaa cpc train` ({error!s:.80})") from None


def _check(header: dict[str, Any], path: str | Path) -> None:
    if header["format"] != FORMAT:
        raise ValueError("it has another format")
    if header["format_version"] > FORMAT_VERSION:
        raise UserError(f"{path} has format version {header['format_version']}, so upgrade tacaa")
    if header["encoder"] != encoder_digest():
        raise UserError(f"{path} was trained with another release of {ENCODER}; train it again")
