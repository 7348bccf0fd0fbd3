import pytest
from PIL import Image, ImageDraw

COLOURS = ("red", "green", "blue")


@pytest.fixture
def pictures(tmp_path):
    """A folder with a disc of each colour, as in red.png."""
    folder = tmp_path / "pictures"
    folder.mkdir()
    for colour in COLOURS:
        image = Image.new("RGB", (96, 96), "white")
        ImageDraw.Draw(image).ellipse((12, 12, 84, 84), fill=colour)
        image.save(folder / f"{colour}.png")
    return folder


@pytest.fixture
def records():
    """Questions about the pictures, of which no model can answer the last kind."""
    return [
        {"image": f"{colour}.png", "question": question, "answer": answer}
        for colour in COLOURS
        for question, answer in [
            ("What color is the circle?", colour.title()),
            ("Is it red?", "Yes" if colour == "red" else "No"),
            ("What did the painter eat?", "kohlrabi"),
        ]
    ]
