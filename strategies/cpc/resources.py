"""Finding and obtaining the language resources: WordNet and the sentence encoder. Neither needs root."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterator
from importlib.resources.abc import Traversable
from pathlib import Path

from protocol.errors import UserError
from protocol.storage import replacing
from strategies.cpc.extra import library

WORDNET_FILES = ("data.noun", "cntlist.rev", "noun.exc")
NLTK_WORDNET = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
ENCODER = "Xenova/all-MiniLM-L6-v2"
# Not the 8-bit network: it scales a batch as a whole, so a price would depend on the rows beside it.
ENCODER_FILES = ("tokenizer.json", "onnx/model.onnx")
_TIMEOUT = 300


def _own_wordnet() -> Path:
    return library("platformdirs").user_data_path("tacaa") / "wordnet.zip"


def _wordnet_places() -> Iterator[Path]:
    if chosen := os.environ.get("TACAA_WORDNET"):
        yield Path(chosen).expanduser()
        return
    yield Path("/usr/share/wordnet")
    nltk_folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data", "/usr/share/nltk_data"]
    for folder in filter(None, nltk_folders):
        yield from (Path(folder).expanduser() / "corpora" / name for name in ("wordnet", "wordnet.zip"))
    yield _own_wordnet()


def _database(place: Path) -> Traversable | None:
    folder: Traversable = zipfile.Path(place, "wordnet/") if zipfile.is_zipfile(place) else place
    return folder if all((folder / name).is_file() for name in WORDNET_FILES) else None


def find_wordnet() -> Traversable:
    found = next(filter(None, map(_database, _wordnet_places())), None)
    if found is not None:
        return found
    if chosen := os.environ.get("TACAA_WORDNET"):
        raise UserError(
            f"TACAA_WORDNET is {chosen}, which holds no WordNet; unset it and run: tacaa cpc setup"
        )
    raise UserError("WordNet is not installed; run: tacaa cpc setup")


def obtain_wordnet() -> Traversable:
    """Find WordNet, or else fetch it into the user's data folder."""
    if os.environ.get("TACAA_WORDNET") or any(map(_database, _wordnet_places())):
        return find_wordnet()
    failures = []
    for source, fetch in (("apt", _from_apt), ("NLTK", _from_nltk)):
        try:
            with replacing(_own_wordnet()) as archive:
                fetch(archive)
                if _database(archive) is None:
                    raise OSError("the download holds no WordNet")
            return find_wordnet()
        except (OSError, subprocess.SubprocessError) as error:
            failures.append(f"{source}: {getattr(error, 'stderr', None) or error}".strip().splitlines()[0])
    raise UserError(
        f"cannot obtain WordNet ({'; '.join(failures)}); set TACAA_WORDNET to the dict folder of WordNet 3.0"
    )


def _from_apt(archive: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True, timeout=_TIMEOUT)

        # The system's package lists may be stale or absent, and only root can refresh them.
        Path(folder, "lists/partial").mkdir(parents=True)
        private = ("-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}")
        run("apt-get", *private, "update")
        run("apt-get", *private, "download", "wordnet-base")
        run("dpkg-deb", "--extract", *map(str, Path(folder).glob("*.deb")), "unpacked")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
            for name in WORDNET_FILES:
                packed.write(Path(folder, "unpacked/usr/share/wordnet", name), f"wordnet/{name}")


def _from_nltk(archive: Path) -> None:
    with urllib.request.urlopen(NLTK_WORDNET, timeout=_TIMEOUT) as response, archive.open("wb") as file:
        shutil.copyfileobj(response, file)


def find_encoder() -> list[Path]:
    """The tokenizer and the network, from the Hugging Face cache. It never touches the network."""
    hub = library("huggingface_hub")
    found = [hub.try_to_load_from_cache(ENCODER, name) for name in ENCODER_FILES]
    if not all(isinstance(path, str) for path in found):
        raise UserError(f"the sentence encoder {ENCODER} is not installed; run: tacaa cpc setup")
    return [Path(path) for path in found]


def obtain_encoder() -> list[Path]:
    hub = library("huggingface_hub")
    try:
        return find_encoder()
    except UserError:
        pass
    try:
        return [Path(hub.hf_hub_download(ENCODER, name)) for name in ENCODER_FILES]
    except Exception as error:  # the hub passes on the errors of whichever HTTP client it uses
        raise UserError(f"cannot download {ENCODER}: {' '.join(str(error).split())}") from error


def encoder_digest() -> str:
    """Embeddings from different weights cannot be compared, so a model records which it used."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in find_encoder())).hexdigest()
