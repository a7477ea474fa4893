"""Writes the JSON Schema of a result file, for `make schema`."""

import sys
from pathlib import Path

import msgspec

from cpbench.files import replace_file
from cpbench.result.schema import FORMAT, FORMAT_VERSION, Result


def json_schema() -> dict[str, object]:
    """It allows unknown fields, as the reader does: a later release may add some."""
    _, definitions = msgspec.json.schema_components([Result], ref_template="#/$defs/{name}")
    result = definitions.pop("Result")
    result["properties"]["format"] = {"const": FORMAT}
    result["properties"]["format_version"] = {"const": FORMAT_VERSION}
    result["title"] = f"cpbench result file, format {FORMAT_VERSION}"
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {**dialect, **result, "$defs": definitions}


if __name__ == "__main__":
    text = msgspec.json.format(msgspec.json.encode(json_schema()), indent=1)
    replace_file(Path(sys.argv[1]), text + b"\n")
