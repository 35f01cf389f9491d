"""What the fixtures in conftest.py hand to tests."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parent.parent
FIXTURES = PROJECT / "fixtures" / "repos"


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)

    @property
    def words(self):
        """The output without its wrapping."""
        return " ".join(self.out.split())


@dataclass
class Repo:
    path: Path

    def __fspath__(self):
        return str(self.path)

    def write(self, files, *, executable=(), symlinks=None):
        """A value of None deletes the file."""
        for name, content in files.items():
            if content is None:
                (self.path / name).unlink()
            else:
                self._placed(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        for name, target in (symlinks or {}).items():
            self._placed(name).symlink_to(target)
        for name in executable:
            (self.path / name).chmod(0o755)

    def commit(self, message="Change", files=None, *, date="2026-01-05T12:00:00Z"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date)
        return self.git("rev-parse", "HEAD")

    def git(self, *args, stdin=None, **env):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *args]
        done = subprocess.run(command, cwd=self.path, env=os.environ | env, input=stdin, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def _placed(self, name):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        return self.path / name
