import sys
import zipfile

import pytest

from protocol import UserError
from strategies.cpc import resources
from strategies.cpc.extra import library


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with neither WordNet nor apt, whose NLTK download is the returned file."""
    monkeypatch.delenv("TACAA_WORDNET", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(resources, "_own_wordnet", lambda: tmp_path / "data/wordnet.zip")
    monkeypatch.setattr(resources, "_wordnet_places", lambda: [resources._own_wordnet()])
    monkeypatch.setattr(resources, "NLTK_WORDNET", (tmp_path / "download").as_uri())
    return tmp_path / "download"


def test_setup_obtains_a_missing_wordnet(bare):
    with pytest.raises(UserError, match="tacaa cpc setup"):
        resources.find_wordnet()
    with zipfile.ZipFile(bare, "w") as archive:
        for name in resources.WORDNET_FILES:
            archive.writestr(f"wordnet/{name}", name)
    resources.obtain_wordnet()
    assert (resources.find_wordnet() / "noun.exc").read_text() == "noun.exc"


def test_a_bad_download_is_not_kept(bare):
    bare.write_text("<html>Please log in</html>")
    with pytest.raises(UserError, match="holds no WordNet"):
        resources.obtain_wordnet()
    assert not list(bare.with_name("data").iterdir())


def test_a_named_folder_without_wordnet_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("TACAA_WORDNET", str(tmp_path))
    with pytest.raises(UserError, match="TACAA_WORDNET"):
        resources.obtain_wordnet()


def test_a_missing_encoder_or_library_names_the_fix(monkeypatch):
    monkeypatch.setattr(resources, "ENCODER", "nobody/nothing")
    with pytest.raises(UserError, match="tacaa cpc setup"):
        resources.find_encoder()
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(UserError, match=r"pip install .*\[keywords\]"):
        library("faiss")
