include: "ner_common.smk"


rule read_entity_corpus:
    input:
        get_ner_files,
    output:
        corpus=NER_WORK / "corpora" / "{corpus}.json",
    log:
        NER_LOGS / "read" / "{corpus}.log",
    priority: EARLY
    localrule: True  # a data set's name needs the network
    conda:
        ENVIRONMENT
    params:
        target=lambda wildcards: NER_TARGETS.get(wildcards.corpus),
        options={key: NER_STUDY[key] for key in ("max_sentences", "seed")},
        digest=script_digest("read_entity_corpus"),
    script:
        "../scripts/read_entity_corpus.py"


rule embed_entity_corpus:
    input:
        corpus=rules.read_entity_corpus.output.corpus,
        file=vector_file(NER_STUDY["vectors"]),
    output:
        vectors=NER_WORK / "vectors" / "{corpus}.npz",
    log:
        NER_LOGS / "embed" / "{corpus}.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    resources:
        mem_mb=memory_with(NER_STUDY["vectors"], 2000),
        runtime=minutes(15),
    params:
        vectors=NER_STUDY["vectors"],
        digest=script_digest("embed_entity_corpus"),
    script:
        "../scripts/embed_entity_corpus.py"


rule train_tagger:
    input:
        corpus=NER_WORK / "corpora" / "conll2003.json",
        vectors=NER_WORK / "vectors" / "conll2003.npz",
    output:
        model=NER_WORK / "bilstm.safetensors",
        scores=NER_WORK / "bilstm" / "conll2003.csv",
    log:
        NER_LOGS / "train.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    resources:
        **GPU,
        mem_mb=4000,
        runtime=minutes(30),
    params:
        **{key: NER_STUDY[key] for key in ("network", "training", "seed")},
        digest=script_digest("train_tagger"),
    script:
        "../scripts/train_tagger.py"


rule flag_entities:
    input:
        unpack(get_ner_tagger),
        corpus=rules.read_entity_corpus.output.corpus,
    output:
        flags=NER_WORK / "{tagger}" / "{corpus}" / "flags.jsonl",
        scores=NER_WORK / "{tagger}" / "{corpus}" / "scores.csv",
    log:
        NER_LOGS / "flag" / "{tagger}" / "{corpus}.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    resources:
        **GPU,
        mem_mb=4000,
        runtime=minutes(15),
    params:
        model=lambda wildcards: NER_MODELS.get(wildcards.tagger),
        digest=script_digest("flag_entities"),
    script:
        "../scripts/flag_entities.py"


rule mine_entity_errors:
    input:
        flags=rules.flag_entities.output.flags,
        vectors=rules.embed_entity_corpus.output.vectors,
    output:
        result=NER_WORK / "{tagger}" / "{corpus}" / "{objective}.json",
        page=NER_WORK / "{tagger}" / "{corpus}" / "{objective}.html",
        table=NER / "patterns" / "{tagger}_{corpus}_{objective}.csv",
    log:
        NER_LOGS / "mine" / "{tagger}" / "{corpus}" / "{objective}.log",
    wildcard_constraints:
        tagger="|".join(["bilstm", *NER_MODELS]),
        corpus="|".join(NER_TARGETS),
    priority: EARLY
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=3000,
        runtime=minutes(15),
    params:
        vectors=NER_VECTORS_LABEL,
        digest=script_digest("mine_entity_errors"),
    script:
        "../scripts/mine_entity_errors.py"


rule fine_tune_tagger:
    input:
        model=rules.train_tagger.output.model,
        source=rules.train_tagger.input.corpus,
        target=rules.read_entity_corpus.output.corpus,
        vectors=[rules.train_tagger.input.vectors, rules.embed_entity_corpus.output[0]],
        results=[
            NER_WORK / "bilstm" / "{corpus}" / f"{name}.json"
            for name in NER_OBJECTIVES
        ],
    output:
        trials=NER_WORK / "bilstm" / "{corpus}" / "trials.csv",
        designs=NER_WORK / "bilstm" / "{corpus}" / "designs.csv",
        runs=NER_WORK / "bilstm" / "{corpus}" / "runs.csv",
    log:
        NER_LOGS / "fine_tune" / "{corpus}.log",
    priority: EARLY
    conda:
        ENVIRONMENT
    resources:
        **GPU,
        mem_mb=4000,
        runtime=minutes(30),
    params:
        **{key: NER_STUDY[key] for key in ("arms", "patterns", "per_pattern")},
        **{key: NER_STUDY[key] for key in ("repetitions", "fine_tuning", "trials")},
        design_trials=NER_STUDY["design_trials"],
        objectives=NER_OBJECTIVES,
        digest=script_digest("fine_tune_tagger"),
    script:
        "../scripts/fine_tune_tagger.py"


rule report_ner:
    input:
        conll=rules.train_tagger.output.scores,
        scores=for_ner_mined(rules.flag_entities.output.scores),
        results=for_ner_mined(rules.mine_entity_errors.output.result),
        trials=expand(rules.fine_tune_tagger.output.trials, corpus=NER_TARGETS),
        designs=expand(rules.fine_tune_tagger.output.designs, corpus=NER_TARGETS),
        runs=expand(rules.fine_tune_tagger.output.runs, corpus=NER_TARGETS),
    output:
        **{name: NER / f"{name}.csv" for name in ("scores", "settings", "comparison")},
        designs=NER / "designs.csv",
        pdf=NER / "comparison.pdf",
        runs=RESULTS / "finetuning.csv",
        figure=report(
            NER / "comparison.png",
            caption="../report/ner.rst",
            category="Named entities",
        ),
        summary=NER / "README.md",
        page=report(
            NER / "report.html", caption="../report/ner.rst", category="Named entities"
        ),
    log:
        NER_LOGS / "report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        mined=NER_MINED,
        labels={name: target["label"] for name, target in NER_TARGETS.items()},
        context={
            "models": {name: Path(model).name for name, model in NER_MODELS.items()},
            "vectors": NER_VECTORS_LABEL,
            "max_sentences": NER_STUDY["max_sentences"],
        },
        digest=script_digest("report_ner"),
    script:
        "../scripts/report_ner.py"


rule ner:
    input:
        rules.report_ner.output,
        for_ner_mined(rules.mine_entity_errors.output.table),
