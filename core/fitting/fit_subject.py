"""Fits the mean picture and the scale of scores: `python fit_subject.py DATA MODEL_FOLDER`."""

import sys
from pathlib import Path

import numpy as np
from fit_look import fit_scores
from photo_sets import fitting_photos, preview_of

from huemap_core.features import compute_features
from huemap_core.features.fitted import TABLES
from huemap_core.subject.encoders import encode_image
from huemap_core.subject.ranking import BY_SUBJECT, WITH_LOOK
from huemap_core.subject.vectors import SUBJECT, stored

EVERY = 3  # photos; a mean and a few quantiles need no more


def main(data: Path, model: Path) -> None:
    previews = [preview_of(photo.path) for photo in fitting_photos(data)[::EVERY]]
    embeddings = np.array([encode_image(model, preview) for preview in previews])
    np.save(TABLES / "mean_picture.npy", embeddings.mean(0))

    columns = compute_features(previews) | {SUBJECT: stored(embeddings)}
    for similarity in (BY_SUBJECT, WITH_LOOK):
        fit_scores(similarity, columns)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
