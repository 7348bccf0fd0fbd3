VQA_SETTINGS = check_config("vqa")
VQA = RESULTS / "vqa"
VQA_LOGS = RESULTS / "logs" / "vqa"
VQA_RUNS = [
    f"{tokens}/{run}"
    for tokens in ("question", "with_answer")
    for run in VQA_SETTINGS["runs"]
]

VQA_RAD = {
    "source": [str(DATA / "vqa_rad" / f"{part}set.json") for part in ("train", "test")],
    "images": str(DATA / "vqa_rad" / "images"),
    "rephrased": {"phrase_type": ["para", "frame"]},
}
VQA_QUESTIONS = VQA_SETTINGS.get("questions", VQA_RAD)
VQA_PREDICTED = VQA_SETTINGS.get("vqa_v2") or VQA_SETTINGS.get("visual7w")

with refusing_bad_config():
    given = [key for key in ("questions", "vqa_v2", "visual7w") if key in VQA_SETTINGS]
    if len(given) > 1:
        raise InputError(f"vqa has both {given[0]} and {given[1]}; keep one")


def get_vqa_sources():
    source = VQA_QUESTIONS["source"]
    return [source] if isinstance(source, str) else source


def get_vqa_inputs(wildcards):
    """What is on disk, or will be downloaded. The rest are names on the hub."""
    places = [*get_vqa_sources(), VQA_QUESTIONS.get("images")]
    if VQA_QUESTIONS is not VQA_RAD:
        places = [place for place in places if place and Path(place).exists()]
    model = VQA_SETTINGS["model"]
    return [*places, *Path(model).glob("*.safetensors")]


def describe_vqa():
    """Without folders, which would put a user's paths into the results."""
    if VQA_PREDICTED:
        about = {key.title(): Path(path).name for key, path in VQA_PREDICTED.items()}
    else:
        names = ", ".join(Path(source).name for source in get_vqa_sources())
        if VQA_QUESTIONS is VQA_RAD:
            names = (
                "VQA-RAD (Lau et al.), a stand-in for the paper's Visual7W and VQA v2"
            )
        if VQA_SETTINGS["max_images"]:
            names += f"; the first {VQA_SETTINGS['max_images']} images"
        about = {"Model": Path(VQA_SETTINGS["model"]).name, "Questions": names}
    return about | {"Word vectors": VECTORS_LABEL or "none"}
