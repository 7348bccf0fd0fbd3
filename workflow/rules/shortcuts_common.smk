from premise.shortcuts import Replacement

STUDY = check_config("shortcuts")
with refusing_bad_config():
    for row in STUDY["replacements"]:
        Replacement(**row)
    for key in ("train", "test", "wiki_pages", "wordnet"):
        if STUDY[key] and not Path(STUDY[key]).exists():
            raise InputError(
                f"shortcuts.{key}: there is no {Path(STUDY[key]).absolute()}"
            )

SHORTCUTS = RESULTS / "shortcuts"
SHORTCUT_LOGS = RESULTS / "logs" / "shortcuts"
# But for the page, what quotes the claims stays apart from what may be passed on.
SHORTCUT_WORK = SHORTCUTS / "work"

TRAINING_CLAIMS = STUDY["train"] or DATA / "fever_train_subset" / "fever_3.json"
SYMMETRIC = DATA / "fever_symmetric" / "symmetric_v0.2"
CLAIM_FILES = {
    "held_out": [STUDY["test"]] if STUDY["test"] else [],
    "symmetric": expand(
        SYMMETRIC / "fever_symmetric_{part}.jsonl", part=["dev", "test"]
    ),
    "dev": [str(DATA / "fever_dev" / "paper_dev.jsonl")],
}
UNSEEN = {name: CLAIM_FILES[name] for name in ["held_out", *STUDY["also_measure_on"]]}
CLAIMS = {name: SHORTCUT_WORK / f"{name}.jsonl" for name in ["train", *UNSEEN]}
SHORTCUT_TABLES = [
    *(f"table{number}" for number in range(1, 6)),
    *("figure7", "figure8", "figure9", "model", "generalised", "rewrites", "planted"),
]


def shortcut_figure(name):
    return report(
        SHORTCUTS / f"{name}.png",
        caption=f"../report/shortcuts_{name}.rst",
        category="Shortcuts",
    )
