"""Who may log in: anyone, or the names in a file of hashed passwords."""

import hashlib
import hmac
import secrets
from pathlib import Path
from typing import Self

from protocol import UserError
from protocol.storage import read_document, write_document

MAX_NAME_LENGTH = 80
MAX_OPEN_NAMES = 10_000
_KIND, _FORMAT = "accounts", 1
_SALT_BYTES, _HASH_BYTES = 16, 32
_NAME_RULE = f"a name needs 1 to {MAX_NAME_LENGTH} printable characters"
_WRONG_PASSWORD = "Password incorrect"


def _is_name(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()


def _bytes(password: str) -> bytes:
    return password.encode("utf-8", "surrogatepass")


def _hash(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(_bytes(password), salt=salt, n=2**14, r=8, p=1, dklen=_HASH_BYTES)


class OpenAccounts:
    """Any name, which is bound to its first password for as long as the server runs."""

    def __init__(self) -> None:
        self._digests: dict[str, bytes] = {}

    def refusal(self, name: str, password: str) -> str | None:
        if not _is_name(name):
            return _NAME_RULE
        if name not in self._digests and len(self._digests) >= MAX_OPEN_NAMES:
            return f"{MAX_OPEN_NAMES:,} names are in use"
        digest = hashlib.sha256(_bytes(password)).digest()
        return (
            None if hmac.compare_digest(self._digests.setdefault(name, digest), digest) else _WRONG_PASSWORD
        )


class Accounts:
    """Names with salted scrypt hashes."""

    def __init__(self) -> None:
        self._hashes: dict[str, tuple[bytes, bytes]] = {}

    @classmethod
    def load(cls, path: Path) -> Self:
        accounts, document = cls(), read_document(path, _KIND, _FORMAT)
        try:
            for name, entry in document["accounts"].items():
                accounts._hashes[name] = (bytes.fromhex(entry["salt"]), bytes.fromhex(entry["scrypt"]))
        except AttributeError, KeyError, TypeError, ValueError:
            raise UserError(f"{path} is damaged: each account needs a hexadecimal salt and scrypt") from None
        return accounts

    def save(self, path: Path) -> None:
        entries = {
            name: {"salt": salt.hex(), "scrypt": key.hex()} for name, (salt, key) in self._hashes.items()
        }
        write_document(path, _KIND, _FORMAT, {"accounts": entries})
        path.chmod(0o600)

    @property
    def names(self) -> list[str]:
        return list(self._hashes)

    def set(self, name: str, password: str) -> None:
        if not _is_name(name):
            raise UserError(f"{name!r:.80} cannot log in: {_NAME_RULE}")
        if not password:
            raise UserError(f"the password of {name} is empty")
        salt = secrets.token_bytes(_SALT_BYTES)
        self._hashes[name] = (salt, _hash(password, salt))

    def remove(self, name: str) -> None:
        if self._hashes.pop(name, None) is None:
            raise UserError(f"there is no account named {name!r}")

    def refusal(self, name: str, password: str) -> str | None:
        if name not in self._hashes:
            return f"No user with name {name!r:.80} found"
        salt, key = self._hashes[name]
        return None if hmac.compare_digest(_hash(password, salt), key) else _WRONG_PASSWORD
