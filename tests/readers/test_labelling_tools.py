import json

import pandas as pd
import pytest

RIGHT = {"pay twice": ("billing",), "app bills me": ("billing", "tech"), "late box": None}


def jsonl(*records):
    return "\n".join(map(json.dumps, records))


def annotation(*choices, name="choice", **more):
    result = {
        "from_name": name,
        "to_name": "text",
        "type": "choices",
        "value": {"choices": choices},
    }
    return {"result": [result], "was_cancelled": False, "ground_truth": False} | more


def task(text, *annotations):
    counters = {"total_annotations": len(annotations), "cancelled_annotations": 0, "project": 1}
    guesses = {"predictions": [annotation("robot")], "drafts": []}
    return {"id": 1, "data": {"text": text}, "annotations": annotations} | counters | guesses


def test_label_studio_json(labels):
    tasks = [
        task("pay twice", annotation("billing")),
        task("app bills me", annotation("billing", "tech")),
        task("late box", annotation("tech", was_cancelled=True)),
    ]
    assert labels({"a.json": json.dumps(tasks)}) == labels({"a.jsonl": jsonl(*tasks)}) == RIGHT
    assert labels({"a.json": json.dumps(tasks[0])}) == {"pay twice": "billing"}


def test_label_studio_prefers_ground_truth_and_then_the_latest(corpus):
    old, new = annotation("a", updated_at="2024-01"), annotation("b", updated_at="2024-02")
    tasks = [task("one", new, old), task("two", old | {"ground_truth": True}, new)]
    docs = corpus({"a.json": json.dumps(tasks)})
    assert docs.label.tolist() == ["b", "a"]
    assert "Annotations differ, and the latest counts: row 1." in docs.attrs["summary"]


def test_label_studio_with_two_questions_or_with_spans_stops(labels):
    both = annotation("a")["result"] + annotation("glad", name="mood")["result"]
    files = {"a.json": json.dumps([task("one", {"result": both})])}
    with pytest.raises(ValueError, match="--label with one of: .*'choice', 'mood'"):
        labels(files)
    assert labels(files, label="mood") == {"one": "glad"}
    span = {"from_name": "ner", "type": "labels", "value": {"start": 0, "end": 3, "labels": ["N"]}}
    with pytest.raises(ValueError, match="a.json row 1: .*is structure"):
        labels({"a.json": json.dumps([task("one", {"result": [span]})])})


@pytest.mark.parametrize("question", ["sentiment", "choice"])
def test_label_studio_csv_and_json_min(labels, question):
    answers = ["billing", {"choices": ["billing", "tech"]}, None]
    records = [
        {"text": text, "id": i, question: answer, "annotator": i % 2, "annotation_id": i}
        | {"created_at": f"2024-01-0{i}T10:00:00Z", "lead_time": 2.5}
        for i, (text, answer) in enumerate(zip(RIGHT, answers, strict=True), 1)
    ]
    assert labels({"a.json": json.dumps(records)}) == RIGHT
    records[1][question] = json.dumps(answers[1])
    assert labels({"a.csv": pd.DataFrame(records).to_csv(index=False)}) == RIGHT


def test_doccano(labels):
    rows = "1,pay twice,billing,\n2,app bills me,billing#tech,\n3,late box,,\n"
    assert labels({"a.csv": f"id,text,label,Comments\n{rows}"}) == RIGHT
    records = [{"id": 1, "text": t, "label": x or [], "Comments": []} for t, x in RIGHT.items()]
    assert labels({"a.jsonl": jsonl(*records)}) == RIGHT


def answer(text, label, verdict):
    return {"text": text, "label": label, "_input_hash": 1, "_task_hash": 2, "answer": verdict}


def test_prodigy_learns_no_rejected_or_ignored_label(corpus, labels):
    records = [
        answer("pay twice", "billing", "accept"),
        answer("pay twice", "tech", "reject"),
        answer("app bills me", "billing", "accept"),
        answer("app bills me", "tech", "accept"),
        answer("late box", "tech", "accept"),
        answer("late box", "tech", "reject"),
        answer("late box", "billing", "ignore"),
    ]
    assert labels({"a.jsonl": jsonl(*records)}) == RIGHT
    assert labels({"a.csv": pd.DataFrame(records).to_csv(index=False)}) == RIGHT
    assert "label was rejected: row 7" in corpus({"a.jsonl": jsonl(*records)}).attrs["summary"]


def test_prodigy_with_one_label_has_two_classes(labels):
    docs = jsonl(answer("typo", "DOCS", "accept"), answer("crash", "DOCS", "reject"))
    assert labels({"a.jsonl": docs}) == {"typo": "DOCS", "crash": "not DOCS"}
    files = {"a.jsonl": docs, "b.jsonl": jsonl(answer("hang", "BUG", "accept"))}
    assert labels(files) == {"typo": "DOCS", "crash": None, "hang": "BUG"}


def test_prodigy_choices(labels):
    options = [{"id": name, "text": name} for name in ("billing", "tech")]
    records = [
        {"text": text, "options": options, "accept": ticked or ["tech"], "_view_id": "choice"}
        | {"answer": "accept" if ticked else "reject"}
        for text, ticked in RIGHT.items()
    ]
    assert labels({"a.jsonl": jsonl(*records)}) == RIGHT


def test_prodigy_answers_about_spans_are_no_labels(labels):
    records = [{"text": f"no {i}", "_input_hash": i, "answer": "accept"} for i in range(4)]
    records[0]["answer"] = "reject"
    assert set(labels({"a.jsonl": jsonl(*records)}).values()) == {None}
