"""`command:NAME`: a program with the prompt on stdin and its reply on stdout."""

import asyncio
import os
import shlex
import shutil
import tempfile
from pathlib import Path
from typing import cast

from sea_tui.audit.settings import ModelSettings
from sea_tui.audit.values import Jpeg
from sea_tui.models.base import REPLY_LIMIT, CallFault, too_large, too_slow
from sea_tui.models.credentials import (
    PICTURE,
    PICTURE_URL,
    PROMPT,
    Blanks,
    Credentials,
    read_credentials,
    refuse_secrets,
    variables_of,
)
from sea_tui.models.pricing.price import by_the_call
from sea_tui.models.provider import Provider, Terms, refusal
from sea_tui.models.systems.processes import current_folder, end_group, folder_of, how_it_ended
from sea_tui.models.systems.system import System, blank_picture, broken, text_of

_KEPT_OF_STDERR = 16_384
_LINGER_SECONDS = 0.5  # for output still on its way from a child, once the command has exited


def open_command(settings: ModelSettings, role: str) -> System:
    credentials = read_credentials(settings, None, role, inherits=True)
    command = _Command(settings, credentials)
    return System(command, settings, role, credentials, settings.price_per_call)


class _Command:
    def __init__(self, settings: ModelSettings, credentials: Credentials) -> None:
        self.blind = _blindness(settings)
        self._command = settings.command
        self._folder = folder_of(settings)
        self._seconds = settings.timeout
        self._credentials = credentials

    async def start(self) -> None:
        """Each call starts its own process."""

    async def close(self) -> None:
        """Each call ends its own process."""

    async def ask(self, prompt: str, picture: Jpeg | None = None) -> str:
        if self.blind:
            return await self._run(prompt, {})
        # A file of its own, whose name and place say nothing of what it shows.
        with tempfile.TemporaryDirectory(prefix="sea-", ignore_cleanup_errors=True) as folder:
            path = Path(folder, "picture.jpg")
            path.write_bytes((picture or blank_picture()).data)
            return await self._run(prompt, {PICTURE: str(path)})

    async def _run(self, prompt: str, blanks: Blanks) -> str:
        program, *arguments = self._credentials.fill(self._command, blanks)
        program = os.path.expanduser(program)
        try:
            process, output = await asyncio.get_running_loop().subprocess_exec(
                _Output, program, *arguments, cwd=self._folder, start_new_session=True
            )
        except OSError as error:
            said = self._credentials.quote(f"cannot run {program}: {error.strerror}")
            short_of_room = isinstance(error, BlockingIOError) or error.filename is None
            raise CallFault("flaky" if short_of_room else "fatal", said) from None
        try:
            stdin = cast(asyncio.WriteTransport, process.get_pipe_transport(0))
            stdin.write(prompt.encode(errors="replace"))
            stdin.close()
            done, _ = await asyncio.wait([output.over], timeout=self._seconds)
            if not done:
                raise broken(too_slow(self._seconds))
            if len(output.stdout) <= REPLY_LIMIT:
                await asyncio.wait([output.drained], timeout=_LINGER_SECONDS)
        finally:
            status = process.get_returncode()
            end_group(process.get_pid(), running=status is None)
            await asyncio.wait([output.drained], timeout=_LINGER_SECONDS)
            process.close()
        if len(output.stdout) > REPLY_LIMIT:
            raise broken(too_large())
        if status:
            errors = self._credentials.hide(output.stderr.decode(errors="replace"))
            last = self._credentials.quote(errors.strip().rpartition("\n")[2])
            raise broken(f"the command {how_it_ended(status)}: {last}".removesuffix(": "))
        return text_of(bytes(output.stdout)).rstrip("\r\n")


class _Output(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        loop = asyncio.get_running_loop()
        self.over: asyncio.Future[None] = loop.create_future()  # it exited, or wrote too much
        self.drained: asyncio.Future[None] = loop.create_future()

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if fd == 2:
            self.stderr = (self.stderr + data)[-_KEPT_OF_STDERR:]
        elif len(self.stdout) <= REPLY_LIMIT:
            self.stdout += data
        if len(self.stdout) > REPLY_LIMIT:
            self.process_exited()

    def process_exited(self) -> None:
        if not self.over.done():
            self.over.set_result(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set_result(None)


def _terms(settings: ModelSettings) -> Terms:
    return Terms(
        "your command",
        by_the_call(settings.price_per_call),
        runs=f"runs `{shlex.join(settings.command or ())}` in {folder_of(settings)}",
        variables=variables_of(settings),
    )


def _blindness(settings: ModelSettings) -> str:
    placed = any(PICTURE in word for word in settings.command or ())
    return "" if placed else f"no argument of its command holds {PICTURE}"


def _check(settings: ModelSettings, role: str) -> None:
    words = settings.command or ()
    if not words or not words[0]:
        raise refusal(role, "command", 'is missing: write it like command = ["./ask", "--quiet"]')
    if any("\0" in word for word in words):
        raise refusal(role, "command", "holds a NUL character")
    if any(PROMPT in word for word in words):
        raise refusal(role, "command", f"cannot hold {PROMPT}: the prompt arrives on stdin")
    if any(PICTURE_URL in word for word in words):
        raise refusal(role, "command", f"cannot hold {PICTURE_URL}: {PICTURE} is a file's path")
    refuse_secrets(settings, role)


def _check_here(settings: ModelSettings, role: str) -> None:
    credentials = read_credentials(settings, None, role)
    named, folder = (settings.command or [""])[0], folder_of(settings)
    program = os.path.expanduser(credentials.fill(named))
    if shutil.which(folder / program if os.sep in program else program):
        return
    if os.path.isfile(folder / program):
        remedy = "make it executable" if os.sep in program else f"write ./{named}"
    elif " " in program:
        remedy = "there is no shell, so give each word as an item of its own"
    else:
        remedy = f"it is not in {folder}" if os.sep in program else "it is not on PATH"
    raise refusal(role, "command", f"cannot run {named!r}: {remedy}")


COMMAND = Provider(
    "command:NAME",
    "a program",
    opens=f"{__name__}:open_command",
    terms=_terms,
    fields=("command", "price_per_call"),
    check=_check,
    check_here=_check_here,
    blind=_blindness,
    pinned=current_folder,
)
