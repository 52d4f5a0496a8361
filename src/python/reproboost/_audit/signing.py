"""Ed25519 signatures in DSSE envelopes."""

import os
from pathlib import Path
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, Signature, SSlibKey

PAYLOAD_TYPE = "application/vnd.in-toto+json"
PASSPHRASE_VARIABLE = "REPROBOOST_KEY_PASSPHRASE"
_MOST_KEY_BYTES = 1 << 20

KeySource = str | os.PathLike[str] | bytes


def private_key(source: KeySource) -> Ed25519PrivateKey:
    name, pem = _pem_of(source)
    if b"PUBLIC KEY" in pem:
        raise ValueError(f"{name} is a public key; signing needs the private one")
    is_encrypted = b"ENCRYPTED" in pem
    if is_encrypted and not os.environ.get(PASSPHRASE_VARIABLE):
        raise ValueError(f"{name} is encrypted; put its passphrase in {PASSPHRASE_VARIABLE}")
    try:
        passphrase = os.fsencode(os.environ[PASSPHRASE_VARIABLE]) if is_encrypted else None
        key = serialization.load_pem_private_key(pem, passphrase)
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        cause = "has another passphrase" if is_encrypted else "is not a private key in PEM's PKCS#8"
        raise ValueError(f"{name} {cause}") from error
    if not isinstance(key, Ed25519PrivateKey):
        raise ValueError(
            f"{name} is not an Ed25519 key; openssl genpkey -algorithm ed25519 makes one"
        )
    return key


def public_key(source: KeySource) -> Ed25519PublicKey:
    name, pem = _pem_of(source)
    if b"PRIVATE KEY" in pem:
        raise ValueError(f"{name} is a private key; openssl pkey -pubout gives its public one")
    try:
        key = serialization.load_pem_public_key(pem)
    except (ValueError, UnsupportedAlgorithm) as error:
        raise ValueError(f"{name} is not a public key in PEM") from error
    if not isinstance(key, Ed25519PublicKey):
        raise ValueError(f"{name} is not an Ed25519 key")
    return key


def envelope_of(payload: bytes, key: Ed25519PrivateKey) -> dict[str, Any]:
    envelope = Envelope(payload, PAYLOAD_TYPE, {})
    envelope.sign(CryptoSigner(key))
    return envelope.to_dict()


def opened(document: dict[str, Any]) -> Envelope:
    """Nothing in it is to be trusted yet."""
    # In DSSE the key's id is only a hint, which a signer may leave out.
    signatures = [{"keyid": str(i), **own} for i, own in enumerate(document["signatures"])]
    envelope = Envelope.from_dict({**document, "signatures": signatures})
    envelope.pae()  # Raises if the envelope has no bytes that could have been signed.
    return envelope


def fault_in(envelope: Envelope, key: Ed25519PublicKey) -> str | None:
    """Why that key's holder has not signed this, if not."""
    own = SSlibKey.from_crypto(key)
    for signature in envelope.signatures.values():
        signatures = {own.keyid: Signature(own.keyid, signature.signature)}
        try:
            Envelope(envelope.payload, envelope.payload_type, signatures).verify([own], 1)
        except VerificationError:
            continue
        return None
    if own.keyid in envelope.signatures:
        return "the statement or its signature has been changed since this key signed it"
    return "the certificate was not signed with this key"


def _pem_of(source: KeySource) -> tuple[str, bytes]:
    if isinstance(source, bytes):
        return "the key", source
    if isinstance(source, str) and "-----BEGIN" in source:  # An error about a path would show it.
        return "the key", source.encode()
    with Path(source).expanduser().open("rb") as file:
        if len(pem := file.read(_MOST_KEY_BYTES + 1)) > _MOST_KEY_BYTES:
            raise ValueError(
                f"{source} is no key: it has over the limit of {_MOST_KEY_BYTES} bytes"
            )
    return os.fspath(source), pem
