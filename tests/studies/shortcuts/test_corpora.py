import json

import pytest

from premise import InputError
from premise.studies.shortcuts.corpora import read_claims, split_claims

EXPECTED = [["Zoë sings.", "Zoë ( singer ) sings . She acts .", "SUPPORTS"]]
SENTENCES = ["Zoë -LRB- singer -RRB- sings .", "She acts ."]
POINTERS = [[[1, 2, "Zoe\u0308", 0], [1, 2, "Zoe\u0308", 2]], [[3, 4, "Other", 0]]]


def write(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


@pytest.mark.parametrize(
    "record",
    [
        {"claim": "Zoë sings.", "label": "SUPPORTS", "evidence": POINTERS},
        {"claim": "Zoë sings.", "label": 0, "sentence": "  ".join(SENTENCES)},
        {"claim": "Zoë sings.", "gold_label": "SUPPORTS", "evidence": " ".join(SENTENCES)},
        {
            "query": "Zoë sings.",
            "classification": "SUPPORTS",
            "evidences": [[{"text": text, "docid": "Zoë"} for text in SENTENCES]],
        },
    ],
)
def test_every_layout_reads_alike(tmp_path, record):
    lines = f"0\t{SENTENCES[0]}\tlink\n1\t\n2\t{SENTENCES[1]}"
    write(tmp_path / "wiki-001.jsonl", {"id": "", "lines": ""}, {"id": "Zoë", "lines": lines})
    third = record | {key: "NOT ENOUGH INFO" for key in record if record[key] in ("SUPPORTS", 0)}
    claims = read_claims(write(tmp_path / "claims.jsonl", record, third), tmp_path)
    assert claims.to_numpy().tolist() == EXPECTED


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "true"}, "line 1, column 'label': 'TRUE' is not"),
        ({"claim": None}, "there is no claim"),
        ({"evidence": [[1, 2]]}, "column 'evidence'"),
        ({"evidence": POINTERS}, "lacks 2 sentences"),
        ({"label": 2}, "no supported or refuted claim"),
    ],
)
def test_faults_are_named(tmp_path, change, message):
    path = write(tmp_path / "claims.jsonl", {"claim": "a", "label": 0, "evidence": "b"} | change)
    with pytest.raises(InputError, match=message):
        read_claims(path, tmp_path)


def test_unseen_sets_share_no_claim_and_held_out_no_evidence(tmp_path):
    rows = [{"claim": f"c{n % 90}", "label": n % 2, "evidence": f"e{n // 3}"} for n in range(99)]
    train = write(tmp_path / "train.jsonl", *rows)
    sets = split_claims(train, {"other": [train]}, wiki_pages=None, held_out_share=0.2, seed=0)
    assert (len(sets["train"]), len(sets["held_out"])) == (72, 18)
    assert not set(sets["train"]["evidence"]) & set(sets["held_out"]["evidence"])
    assert set(sets["other"]["claim"]) == set(sets["held_out"]["claim"])


def test_training_claims_need_their_evidence(tmp_path):
    train = write(tmp_path / "train.jsonl", {"claim": "a", "label": 0, "evidence": POINTERS})
    with pytest.raises(InputError, match="wiki_pages"):
        split_claims(train, {}, wiki_pages=None, held_out_share=0.2, seed=0)
