"""The real settings, pointed at a throwaway data folder and never at a developer's own site."""

import atexit
import os
import shutil
import tempfile
from importlib import import_module

for name in list(os.environ):
    if name.startswith("TRUNFO_") or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
        del os.environ[name]

_folder = tempfile.mkdtemp(prefix="trunfo-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
_ours = {
    "TRUNFO_DATA": _folder,
    "DATABASE_URL": os.environ.get("TEST_POSTGRES_URL", ""),
    "REDIS_URL": os.environ.get("TEST_REDIS_URL", ""),
}
os.environ.update(_ours)
_real = vars(import_module("league.config.settings"))
for name in _ours:
    del os.environ[name]
vars().update({name: value for name, value in _real.items() if name.isupper()})

if not _ours["DATABASE_URL"]:
    # A file, not memory, so that threads meet the same locking as in production.
    _real["DATABASES"]["default"]["TEST"] = {"NAME": f"{_folder}/tests.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each new test client would list the static files again. Tests of a running site fetch them.
MIDDLEWARE = [name for name in _real["MIDDLEWARE"] if not name.startswith("servestatic")]
