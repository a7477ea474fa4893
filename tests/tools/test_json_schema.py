import json

import pytest
from jsonschema import Draft202012Validator, ValidationError

from samples import EXAMPLE_FILE, RICH_FILE
from support import QUICK, ROOT
from tools.json_schema import json_schema

PUBLISHED = json.loads((ROOT / "docs" / "result.schema.json").read_text())
validate = Draft202012Validator(PUBLISHED).validate


def test_the_published_schema_is_current():
    Draft202012Validator.check_schema(PUBLISHED)
    assert json.loads(json.dumps(json_schema())) == PUBLISHED, "run `make schema`"


@pytest.mark.parametrize("file", [EXAMPLE_FILE, RICH_FILE], ids=lambda file: file.name)
def test_the_kept_files_are_valid(file):
    validate(json.loads(file.read_text()))


def test_a_new_run_is_valid(cpbench):
    validate(cpbench.result("bench", "aes128-ctr/ref", "--target", "native", *QUICK))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"format_version": 1', '"format_version": 2'),
        ("cpbench-result", "other"),
        ("0.33199", "-1"),
        ('"calibrated"', '"guessed"'),
        ('"entries"', '"rows"'),
    ],
)
def test_a_wrong_file_is_invalid(right, wrong):
    with pytest.raises(ValidationError):
        validate(json.loads(EXAMPLE_FILE.read_text().replace(right, wrong)))
