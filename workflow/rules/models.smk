import json

from premise.studies.models import is_multilingual, models_of

MODELS = models_of(config)
MODELS_RECORD = [RESULTS / "models.csv"] if MODELS else []
FETCHED = RESULTS / "fetched.json"
FROM_THE_HUB = {
    "models": MODELS,
    "multilingual": is_multilingual(config),
    "questions": VQA_SETTINGS.get("questions") if "vqa" in config["stages"] else None,
    "corpora": {name: str(target["source"]) for name, target in NER_TARGETS.items()},
}

# Jobs then keep to the fetched revisions. Without a network, each would also retry for minutes.
if FETCHED.is_file() and json.loads(FETCHED.read_bytes()) == FROM_THE_HUB:
    os.environ.setdefault("HF_HUB_OFFLINE", "1")


# After this, no job needs a network. The models go to Hugging Face's cache.
rule fetch:
    input:
        [DATA / name for name in (*DOWNLOADS, *FOLDERS)],
        expand(
            rules.read_entity_corpus.output,
            corpus=NER_TARGETS if "ner" in config["stages"] else [],
        ),
    output:
        FETCHED,
    log:
        RESULTS / "logs" / "fetch.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        wanted=FROM_THE_HUB,
    script:
        "../scripts/fetch.py"


rule record_models:
    input:
        [getattr(rules, stage).input for stage in config["stages"]],
    output:
        table=RESULTS / "models.csv",
    log:
        RESULTS / "logs" / "models.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        digest=script_digest("record_models"),
    script:
        "../scripts/record_models.py"
