import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphann.errors import BadInput
from glyphann.imaging.sources import is_litter
from glyphann.labels import clean_label, folder_name, label_of

LETTERS = st.characters(exclude_categories=["Cc", "Cs"]) | st.sampled_from(list("aA./\\?%41 :"))
AWKWARD = ["..", "../x", "CON", "nul.txt", "%41", "100%", "__MACOSX", "Thumbs.db", "desktop.ini", "ї", "=1+1"]
LABELS = (st.text(LETTERS, min_size=1, max_size=12).filter(str.strip) | st.sampled_from(AWKWARD)).map(
    clean_label
)


@given(st.lists(LABELS, unique=True, max_size=8) | st.just(["a", "A", *AWKWARD]))
def test_labels_come_back_from_folders_that_every_system_keeps_apart(labels):
    folders = []
    for label in labels:
        folders.append(folder_name(label, folders))
    assert [label_of(folder) for folder in folders] == labels
    assert len({folder.casefold() for folder in folders}) == len(folders)
    for folder in folders:
        assert not re.search(r'[<>:"/\\|?*]|[. ]$|^(con|nul)(\.|$)', folder, re.IGNORECASE)
        assert not is_litter(folder)


def test_a_folder_named_by_hand_stands_for_itself_and_is_reused():
    assert label_of("100%") == "100%"
    assert folder_name("100%", ["100%"]) == "100%"


@pytest.mark.parametrize("text", ["", "  ", "a\nb", "x" * 61])
def test_what_cannot_be_a_label_is_refused(text):
    with pytest.raises(BadInput, match="label"):
        clean_label(text)
