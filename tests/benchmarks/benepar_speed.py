"""benepar's side of `speed`, run in benepar's own environment. Reads a task as JSON and prints words a second.

Its head is untrained, which costs the same time, and has the shape of the released benepar_en3 models.
"""

import json
import sys
import time

import torch
from benepar import InputSentence, nkutil, parse_chart
from benepar.integrations.nltk_plugin import Parser

BATCH_TOKENS = 600


def main():
    task = json.load(sys.stdin)
    settings = {"use_pretrained": True, "pretrained_model": task["encoder"], "use_chars_lstm": False}
    settings |= {
        "use_encoder": True,
        "num_layers": 2,
        "d_model": 1024,
        "num_heads": 8,
        "d_kv": 64,
        "d_ff": 2048,
    }
    settings |= {"encoder_max_len": 512, "d_label_hidden": 256, "d_tag_hidden": 256, "tag_loss_scale": 5.0}
    settings |= {"predict_tags": True, "force_root_constituent": True}
    settings |= {f"{part}_dropout": 0.1 for part in ("morpho_emb", "relu", "residual", "attention")}
    labels = ["", *(chain.replace(" ", "::") for chain in task["chains"])]
    vocabularies = [{name: number for number, name in enumerate(names)} for names in (task["tags"], labels)]
    parser = parse_chart.ChartParser(*vocabularies, None, nkutil.HParams(**settings))
    del parser.pretrained_model.encoder.layer[task["layers"] :]
    # Only its preparation of sentences is used: it would load a trained model.
    wrapper = Parser.__new__(Parser)
    wrapper._language_code = "en"
    rates = []
    for _ in range(task["rounds"]):
        start = time.perf_counter()
        inputs = [wrapper._with_missing_fields_filled(InputSentence(words=words)) for words in task["texts"]]
        with torch.no_grad():
            outputs = parser.parse(inputs, return_compressed=True, subbatch_max_tokens=BATCH_TOKENS)
        for sentence, output in zip(inputs, outputs, strict=True):
            output.to_tree(sentence.pos(), parser.decoder.label_from_index, parser.tag_from_index)
        rates.append(sum(map(len, task["texts"])) / (time.perf_counter() - start))
    print(max(rates))


if __name__ == "__main__":
    main()
