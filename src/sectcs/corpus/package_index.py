"""Fetching one file from the package index that pip is set up to use.

`pip download` will not do: it runs a source archive's setup.py, and needs setuptools for that.
"""

import ast
import hashlib
import ssl
import subprocess
import sys
from pathlib import Path
from typing import cast

import certifi
from httpx2 import HTTPError
from tqdm import tqdm
from unearth import PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient

_SECTIONS = ("global", "download", ":env:")  # of pip's settings; a later one wins


def pip_settings() -> dict[str, str]:
    """Return the settings that `pip download` would use, from its files and the environment."""
    command = [sys.executable, "-X", "utf8", "-m", "pip", "config", "list"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8")
    if listed.returncode:
        raise OSError(f"pip could not list its settings: {listed.stderr.strip()}")
    settings = {}
    for section in _SECTIONS:
        for line in listed.stdout.splitlines():
            name, _, value = line.partition("=")
            if name.startswith(f"{section}."):
                settings[name.removeprefix(f"{section}.")] = ast.literal_eval(value)
    return settings


def fetch(home: str, file_name: str, target: Path) -> None:
    """Save the file of a requirement such as "name==1.0 --hash=sha256:..." as `target`."""
    requirement, _, sha256 = home.partition(" --hash=sha256:")
    settings = pip_settings()
    indexes = _indexes(settings)
    links = settings.get("find-links", "").split()
    links = [link for link in links if "://" in link or Path(link).exists()]
    if not indexes and not links:
        raise OSError("pip is set to use no index.")
    try:
        with _client(settings, indexes) as client:
            finder = PackageFinder(
                cast(Fetcher, client),
                index_urls=indexes,
                find_links=links,
                ignore_compatibility=True,
            )
            offered = [package.link for package in finder.find_matches(requirement)]
            wanted = [link for link in offered if link.filename == file_name]
            if not wanted:
                raise OSError("pip's index cannot be reached, or does not have it.")
            _save(client, min(wanted, key=lambda link: not link.is_file).normalized, target)
    except HTTPError as error:  # its message would show any password in the address
        raise OSError(f"the download failed ({type(error).__name__}).") from None
    if hashlib.sha256(target.read_bytes()).hexdigest() != sha256:
        raise OSError("its hash is not the expected one.")


def _indexes(settings: dict[str, str]) -> list[str]:
    if settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        return []
    main = settings.get("index-url") or PackageFinder().sources[0]["url"]
    return [main, *settings.get("extra-index-url", "").split()]


def _client(settings: dict[str, str], indexes: list[str]) -> PyPIClient:
    certificates = ssl.create_default_context()
    certificates.load_verify_locations(settings.get("cert") or certifi.where())
    if "client-cert" in settings:
        certificates.load_cert_chain(settings["client-cert"])
    proxy = settings.get("proxy")
    return PyPIClient(
        trusted_hosts=settings.get("trusted-host", "").split(),
        verify=certificates,
        proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy or None,
        timeout=float(settings.get("timeout") or settings.get("default-timeout") or 30),
        auth=MultiDomainBasicAuth(index_urls=indexes),
        follow_redirects=True,
    )


def _save(client: PyPIClient, url: str, target: Path) -> None:
    with client.get_stream(url) as response, target.open("wb") as file:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        with tqdm.wrapattr(file, "write", total=size, disable=None) as watched:
            for chunk in response.iter_bytes():
                watched.write(chunk)
