"""A folder of results. Each file is made once, by one run of the trainer, and appears whole."""

import fcntl
import json
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path


class Failure(Exception):
    """A problem for the user to read, without a traceback."""


def write_once(path: Path, contents: bytes) -> None:
    if not path.exists():
        partial = path.with_suffix(".partial")
        partial.write_bytes(contents)
        partial.replace(path)


@dataclass(frozen=True)
class Job:
    """A file, and the trainer's arguments that make it. Paths count from the folder."""

    file: str
    arguments: tuple[str, ...]
    needs: tuple["Job", ...] = ()
    # Whether the file is the trainer's standard output. If not, the trainer writes it.
    captures: bool = True


class Folder:
    def __init__(self, path: Path, trainer: Path, fingerprint: dict[str, object]) -> None:
        """Refuses a folder whose results came from other inputs."""
        self.path = path
        self._trainer = trainer
        self._running: set[subprocess.Popen[bytes]] = set()
        self._failed: dict[str, Failure] = {}
        self._stopped = False
        self._guard = threading.Lock()
        (path / "locks").mkdir(parents=True, exist_ok=True)
        record = path / "inputs.json"
        write_once(record, json.dumps(fingerprint).encode())
        recorded = json.loads(record.read_bytes())
        changed = [key for key, value in fingerprint.items() if recorded.get(key) != value]
        if changed:
            names = " and ".join(f"--{key}" for key in changed)
            raise Failure(f"{path} holds results for another {names}: name a new --folder")

    def read(self, job: Job) -> str | None:
        """The job's file, once it has been made."""
        path = self.path / job.file
        return path.read_text(encoding="utf-8") if path.exists() else None

    def log(self, job: Job) -> Path:
        """Where the job's progress and errors go."""
        return self.path / f"{job.file}.log"

    def make(self, job: Job) -> None:
        """Makes the file unless it exists. Waits if another thread or process is making it."""
        if (self.path / job.file).exists():
            return
        for need in job.needs:
            self.make(need)
        with (self.path / "locks" / job.file).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if job.file in self._failed:
                raise self._failed[job.file]
            if not (self.path / job.file).exists():
                self._run(job)

    def stop(self) -> None:
        """Ends the running jobs, and starts no more."""
        with self._guard:
            self._stopped = True
            for process in self._running:
                process.terminate()

    def _run(self, job: Job) -> None:
        partial = self.path / f"{job.file}.partial"
        with partial.open("wb") as output, self.log(job).open("ab") as log, self._guard:
            if self._stopped:
                raise Failure("stopped")
            print(f"making {job.file}", file=sys.stderr, flush=True)
            command = [str(self._trainer), *job.arguments]
            process = subprocess.Popen(command, cwd=self.path, stdout=output, stderr=log)
            self._running.add(process)
        succeeded = process.wait() == 0
        with self._guard:
            self._running.remove(process)
        if succeeded and job.captures:
            partial.replace(self.path / job.file)
        partial.unlink(missing_ok=True)
        if not succeeded:
            ending = self.log(job).read_text(encoding="utf-8", errors="replace").splitlines()[-3:]
            message = f"cannot make {job.file}; {self.log(job)} ends:\n  " + "\n  ".join(ending)
            self._failed[job.file] = Failure(message)
            raise self._failed[job.file]
        if self.log(job).stat().st_size == 0:
            self.log(job).unlink()
