"""Genome files: stored values for a strategy's parameters, with a record of how they were found."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from protocol.errors import UserError
from protocol.storage import read_document, write_document
from strategies.parameters import parse_values

FORMAT_VERSION = 1


def write_genome(path: Path | str, strategy: str, parameters: Mapping[str, Any], **provenance: Any) -> None:
    """Store `parameters`, so that `strategy:genome=path` plays them. `provenance` is kept beside them."""
    values = {name: as_json(v.absolute() if isinstance(v, Path) else v) for name, v in parameters.items()}
    write_document(
        Path(path), "genome", FORMAT_VERSION, {"strategy": strategy, **provenance, "parameters": values}
    )


def read_genome(path: Path | str, strategy: type) -> dict[str, Any]:
    """The file's values, checked against the parameters that `strategy` declares."""
    path = Path(path)
    document = read_document(path, "genome", FORMAT_VERSION)
    if not isinstance(document.get("parameters"), dict):
        raise UserError(f"the genome {path} has no table of parameters")
    try:
        return parse_values(strategy, document["parameters"], path.absolute().parent)
    except UserError as error:
        raise UserError(f"the genome {path}, made for {document.get('strategy')}: {error}") from None


def as_json(value: Any) -> Any:
    """A parameter's value as JSON can hold it, in a form that `Parameter.parse` reads back."""
    value = to_jsonable_python(value, fallback=lambda v: v.tolist() if hasattr(v, "tolist") else repr(v))
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
