import pytest
from huggingface_hub import constants
from huggingface_hub.utils import build_hf_headers

from parser_core.basics.errors import InputError
from parser_core.encoder.pretrained import read_pretrained
from parser_core.gtn.scorers.word_vectors import read_vectors


@pytest.fixture
def sent(monkeypatch, tmp_path):
    requests = []

    def download(name, **_):
        requests.append((name, build_hf_headers(token=False)["user-agent"]))
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "0")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clinic" / "bert").mkdir(parents=True)
    return requests


@pytest.mark.parametrize(
    "name",
    ["./bert", "../a/b", "~/bert", "/a/bert", "a/b/c", "C:\\bert", "a/", "my-encoder", "models/ours", "clinic/brt",
     "clinik/bert", "glove/cc.is.300.bin"],
)  # fmt: skip
def test_what_looks_like_a_path_is_never_sent(sent, name):
    for read in (read_pretrained, lambda name: read_vectors(name, {"a"}, 5)):
        with pytest.raises(InputError, match=r"no such (file or )?folder"):
            read(name)
    assert sent == []


@pytest.mark.parametrize(
    "name", ["distilroberta-base", "bert-base-multilingual-cased", "FacebookAI/xlm-roberta-base"]
)
def test_a_name_is_sent_without_telemetry(sent, name):
    with pytest.raises(InputError, match="could not be downloaded"):
        read_pretrained(name)
    [(asked, agent)] = sent
    assert asked == name and "torch" not in agent
