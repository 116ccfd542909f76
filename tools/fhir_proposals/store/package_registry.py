"""Ask a FHIR or npm package registry for versions and archives."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from fhir_proposals.fhir.errors import CannotRun, ParseError
from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.fhir.limits import MAX_BYTES, MAX_PACKAGE_BYTES
from fhir_proposals.fhir.lookup import at, member, text
from fhir_proposals.fhir.packages.manifest import PackageId
from fhir_proposals.store.connection import is_loopback, parse_base


class PackageRegistry:
    """One registry. It is sent the names and versions of packages, and no token."""

    def __init__(self, base_url: str) -> None:
        self._base = parse_base(base_url)
        self._listings: dict[str, Any] = {}
        self._http = httpx.Client(
            timeout=60,
            follow_redirects=True,
            trust_env=not is_loopback(self._base.host),
            event_hooks={"request": [self._refuse_downgrade]},
        )

    def close(self) -> None:
        """Close the sockets."""
        self._http.close()

    def resolve(self, wanted: PackageId) -> PackageId:
        """The best version that it lists. If none fits, what was wanted: a list may lag."""
        listing = self._listing(wanted.name)
        tagged = text(listing, "dist-tags", wanted.version)
        version = tagged or wanted.choose(member(listing, "versions")) or wanted.version
        found = wanted._replace(version=version)
        return found if found.is_well_formed else wanted

    def download(self, package: PackageId, target: Path) -> bool:
        """Save a package's archive. False if the registry has none. Raises `CannotRun`."""
        about = at(self._listing(package.name), "versions", package.version, "dist")
        url = f"{self._base}/{package.name}/{package.version}"
        # npm's registries keep the archive elsewhere. A listing does not get to choose the host.
        if text(about, "tarball").startswith(f"{self._base}/"):
            url = about["tarball"]
        checksum = hashlib.sha1(usedforsecurity=False)
        with self._get(url, MAX_PACKAGE_BYTES, "application/octet-stream") as chunks:
            if chunks is None:
                return False
            with target.open("wb") as file:
                for chunk in chunks:
                    file.write(chunk)
                    checksum.update(chunk)
        if text(about, "shasum").lower() not in ("", checksum.hexdigest()):
            raise CannotRun(f"The archive does not have the checksum that {self._base} lists.")
        return True

    def _listing(self, name: str) -> Any:
        if name not in self._listings:
            with self._get(f"{self._base}/{name}", MAX_BYTES, "application/json") as chunks:
                content = b"{}" if chunks is None else b"".join(chunks)
            try:
                self._listings[name] = loads(content)
            except ParseError:
                raise CannotRun(f"{self._base} does not answer as a package registry.") from None
        return self._listings[name]

    @contextmanager
    def _get(self, url: str, limit: int, accept: str) -> Iterator[Iterator[bytes] | None]:
        try:
            with self._http.stream("GET", url, headers={"Accept": accept}) as response:
                if response.status_code not in (200, 404):
                    raise CannotRun(f"{self._base} answered with status {response.status_code}.")
                yield _bounded(response, limit) if response.is_success else None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CannotRun(f"Cannot download from {self._base}: {error}") from None

    def _refuse_downgrade(self, request: httpx.Request) -> None:
        if self._base.scheme == "https" and request.url.scheme != "https":
            raise CannotRun(f"{self._base} redirects to an address that is not encrypted.")


def _bounded(response: httpx.Response, limit: int) -> Iterator[bytes]:
    size, stated = 0, response.headers.get("Content-Length", "")
    too_large = CannotRun(f"The download is over the limit of {limit // 2**20:,} MB.")
    if stated.isdecimal() and int(stated) > limit:
        raise too_large
    for chunk in response.iter_bytes():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk
