"""Every version of every resource, as a log that can be rolled back."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import Reference


class Version(NamedTuple):
    """One version of a resource. Nothing changes `resource` once it is in the table."""

    type: str
    id: str
    version: str
    resource: Resource | None
    """None records a deletion."""
    method: str
    updated: str

    @property
    def reference(self) -> str:
        return f"{self.type}/{self.id}"

    @property
    def location(self) -> str:
        return str(Reference(self.type, self.id, self.version))


class Table:
    """The versions, by resource and in the order they were written. Its user does the locking."""

    def __init__(self) -> None:
        self.log: list[Version] = []
        self._by_type: dict[str, dict[str, list[Version]]] = defaultdict(dict)
        self._first_written: dict[tuple[str, str], int] = {}
        self._followers: dict[str, list[set[str]]] = defaultdict(list)

    def versions(self, resource_type: str, resource_id: str) -> list[Version]:
        """A resource's versions, oldest first."""
        return self._by_type.get(resource_type, {}).get(resource_id, [])

    def find(
        self, resource_type: str, resource_id: str, version: str | None = None
    ) -> Version | None:
        """The named version of a resource, or its newest, which may be its deletion."""
        versions = reversed(self.versions(resource_type, resource_id))
        return next((v for v in versions if version in (None, v.version)), None)

    def living(self, resource_type: str) -> list[Version]:
        """The newest version of each resource of a type that is not deleted, oldest first."""
        newest = (versions[-1] for versions in self._by_type.get(resource_type, {}).values())
        return [version for version in newest if version.resource is not None]

    def types(self) -> list[str]:
        """The types that have been written."""
        return list(self._by_type)

    def age(self, version: Version) -> int:
        """A key that sorts resources in the order they were first written."""
        return self._first_written[version.type, version.id]

    def follow(self, resource_type: str) -> set[str]:
        """A set that starts with every id of a type, and gains each id that changes from now on."""
        changed = set(self._by_type.get(resource_type, ()))
        self._followers[resource_type].append(changed)
        return changed

    def append(self, version: Version) -> None:
        """Add a resource's next version."""
        self._first_written.setdefault((version.type, version.id), len(self.log))
        self._by_type[version.type].setdefault(version.id, []).append(version)
        self.log.append(version)
        self._announce(version)

    def roll_back(self, length: int) -> None:
        """Forget what was written since the log had this length."""
        while len(self.log) > length:
            version = self.log.pop()
            versions = self._by_type[version.type][version.id]
            versions.pop()
            if not versions:
                del self._by_type[version.type][version.id]
                del self._first_written[version.type, version.id]
            self._announce(version)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Roll back the writes of a block that raises."""
        length = len(self.log)
        try:
            yield
        except BaseException:
            self.roll_back(length)
            raise

    def _announce(self, version: Version) -> None:
        for changed in self._followers.get(version.type, ()):
            changed.add(version.id)
