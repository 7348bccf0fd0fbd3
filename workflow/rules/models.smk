from premise.studies.models import models_of

MODELS = models_of(config)
MODELS_RECORD = [RESULTS / "models.csv"] if MODELS else []


# After this, no job needs a network. It has no output, since the models go to Hugging Face's cache.
rule fetch:
    input:
        [DATA / name for name in (*DOWNLOADS, *FOLDERS)],
        expand(
            rules.read_entity_corpus.output,
            corpus=NER_TARGETS if "ner" in config["stages"] else [],
        ),
    log:
        Path("results", "logs", "fetch.log"),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        models=MODELS,
        questions=VQA_SETTINGS.get("questions") if "vqa" in config["stages"] else None,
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
    script:
        "../scripts/record_models.py"
