import json

import pytest

from parser_core import load_parser
from parser_core.gtn.preferences import WEIGHTS_SETTING
from parser_core.models.format import MANIFEST
from tests.tiny import tiny_trees, write_model


@pytest.fixture
def parse_with(tmp_path):
    model = write_model(tmp_path / "weak", steps=3)
    manifest = json.loads((model / MANIFEST).read_text())
    del manifest["settings"][WEIGHTS_SETTING]

    def parse(**settings):
        (model / MANIFEST).write_text(json.dumps(manifest | {"settings": manifest["settings"] | settings}))
        return list(load_parser(model).parse(tree.words for tree in tiny_trees(10)))

    return parse


def test_a_models_own_bonus_gives_it_more_brackets_and_an_earlier_model_has_none(parse_with):
    earlier, eager = parse_with(), parse_with(span_weights={"bonus": 8.0, "stake": 1.4})
    assert earlier == parse_with(span_weights={"bonus": 0.0, "stake": 1.4})
    assert sum(len(tree.chains()) for tree in eager) > sum(len(tree.chains()) for tree in earlier)
