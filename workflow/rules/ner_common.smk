from premise.studies.ner.corpora import CONLL_FILES, find_targets, target_files

NER_STUDY = check_config("ner")
with refusing_bad_config():
    NER_TARGETS = find_targets(NER_STUDY, DATA)

NER = RESULTS / "ner"
NER_LOGS = RESULTS / "logs" / "ner"
# What quotes the corpora stays apart from the figures and tables, which may be passed on.
NER_WORK = NER / "work"

NER_MODELS = {tagger["name"]: tagger["model"] for tagger in NER_STUDY["transformers"]}
NER_MINED = [("bilstm", target) for target in NER_TARGETS] + [
    (tagger["name"], target)
    for tagger in NER_STUDY["transformers"]
    for target in tagger["targets"]
    if target in NER_TARGETS
]
NER_OBJECTIVES = ("paper", "label", "explain")
# Without its folders, which would put a user's paths into the results.
NER_VECTORS_LABEL = Path(NER_STUDY["vectors"]).name


def get_ner_files(wildcards):
    if wildcards.corpus == "conll2003":
        return [DATA / "conll2003" / file for file in CONLL_FILES.values()]
    return target_files(NER_TARGETS[wildcards.corpus])


def get_ner_tagger(wildcards):
    """The BiLSTM's files. A transformer needs none."""
    if wildcards.tagger != "bilstm":
        return {}
    return {
        "model": rules.train_tagger.output.model,
        "vectors": rules.embed_entity_corpus.output.vectors,
    }


def for_ner_mined(path):
    return [
        str(path).format(tagger=tagger, corpus=corpus, objective=objective)
        for tagger, corpus in NER_MINED
        for objective in (NER_OBJECTIVES if "{objective}" in str(path) else [None])
    ]
