"""Writing a file so that a failure leaves the old one as it was."""

import os
from contextlib import suppress
from pathlib import Path

from symdecide.errors import InputError


def save(path: str | os.PathLike[str], content: str | bytes) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".symdecide-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
        if target.is_file():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except FileNotFoundError:
        raise InputError(
            f"cannot write {os.fspath(path)}: its folder does not exist. Create it first."
        ) from None
    except OSError as error:
        raise InputError(f"cannot write {os.fspath(path)}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
