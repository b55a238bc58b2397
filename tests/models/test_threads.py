import numpy  # noqa: F401
import pytest
from threadpoolctl import ThreadpoolController

from parser_core import load_parser
from tests.completion.grammar import MODEL


def test_a_loaded_parser_leaves_numpy_no_threads_to_spin():
    openblas = ThreadpoolController().select(internal_api="openblas")
    if not openblas.info():
        pytest.skip("this NumPy does not use OpenBLAS")
    openblas.limit(limits=2)
    load_parser(MODEL)
    assert {library["num_threads"] for library in openblas.info()} == {1}
