import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from huemap_core.retrieval.masks import pictures_of_photos

ROW = st.integers(-1, 9)


@given(st.lists(st.tuples(st.booleans(), ROW, ROW), max_size=8))
def test_a_picture_is_allowed_if_a_photo_of_it_is_admitted_and_its_partner_is_not(photos):
    admitted, pictures, partners = np.array(photos, np.int32).reshape(-1, 3).T.copy()
    passing = set(np.flatnonzero(admitted).tolist())
    wanted = {pictures[photo] for photo in passing if partners[photo] not in passing}
    found = pictures_of_photos(admitted.astype(bool), pictures, partners, 8)
    assert found.tolist() == [row in wanted for row in range(8)]
