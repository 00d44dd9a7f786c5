"""The file of private certificate authorities, which every HTTP client reads as it is made."""

import os
import ssl

from ledgerbench_adapter.errors import InputError


def check_certificate_file() -> None:
    if not (path := os.environ.get("SSL_CERT_FILE")):
        return
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        problem = "it holds no certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise InputError(
            f"SSL_CERT_FILE: {path} cannot be used: {problem}. Name a PEM file, or unset it."
        ) from error
