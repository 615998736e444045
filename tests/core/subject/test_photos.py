"""The real model on a few real photos."""

import numpy as np
import pytest

from huemap_core.features import FEATURES, compute_features
from huemap_core.imaging import open_preview, read_pixels
from huemap_core.retrieval.candidates import Candidates
from huemap_core.retrieval.similar import rank_similar
from huemap_core.subject import embed_text, subject_feature
from huemap_core.subject.ranking import BY_SUBJECT, CONFIDENT, WITH_LOOK, rank_text

EACH = 4
TEXTS = {
    "a bus in the street": 3,
    "drawing of a dinosaur": 4,
    "Elephants!": 5,
    "horses in a field": 7,
}


@pytest.fixture(scope="module")
def photos(subject_model, photo_sets):
    previews = []
    for number in (100 * theme + 10 * shot for theme in TEXTS.values() for shot in range(EACH)):
        with (photo_sets / "wang" / f"{number}.jpg").open("rb") as file:
            previews.append(open_preview(read_pixels(file).preview))
    columns = compute_features(previews, [*FEATURES, subject_feature(subject_model)])
    return Candidates(columns, np.ones(len(previews), bool), np.arange(len(previews), dtype="u8"))


def test_words_find_their_photos(subject_model, photos):
    for theme, text in enumerate(TEXTS):
        ranking = rank_text(photos, embed_text(subject_model, text), EACH + 1)
        assert set(ranking.rows[:EACH] // EACH) == {theme}, text
        assert ranking.scores[0] > CONFIDENT > ranking.scores[EACH], text


def test_programs_and_fragments_are_never_confident(subject_model, photos):
    programs = ["firefox", "terminal", "settings", "calc", "files", "text editor", ""]
    for text in (*programs, "ele", "eleph", "dinos", "bu", "hors"):
        assert rank_text(photos, embed_text(subject_model, text), 1).scores[0] < CONFIDENT, text


def test_examples_find_their_subject(photos):
    for row in range(0, len(photos.allowed), EACH):
        like = [{name: column[row] for name, column in photos.columns.items()}]
        for similarity in (BY_SUBJECT, WITH_LOOK):
            ranking = rank_similar(photos, similarity, like, [], EACH)
            assert (ranking.rows[0], ranking.scores[0]) == (row, 1)
            assert set(ranking.rows // EACH) == {row // EACH}
