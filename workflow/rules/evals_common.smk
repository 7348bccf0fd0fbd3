from premise.studies.evals.plan import FILES as EVAL_FILES, evals_of

EVALS_OF = evals_of(check_config("evals"))
EVALS = RESULTS / "evals"
# A job sees only the keys that it reads, so that a change to another reruns nothing.
EVAL_KEYS = {
    "shares": ["splits", "miners", "k_means"],
    "shuffled": ["shuffles"],
    "planted": ["planted"],
    "weaknesses": [],
    "patterns": ["top"],
}


def get_eval_options(wildcards):
    keys = ["seed", *EVAL_KEYS[wildcards.experiment]]
    options = {key: config["evals"][key] for key in keys}
    if "miners" in options:
        settings = config["benchmark"]["miners"]
        options["miners"] = {name: settings.get(name, {}) for name in options["miners"]}
        options["folders"] = config["benchmark"]["folders"]
    return options
