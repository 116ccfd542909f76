"""Validate files, folders and streams, on every core once there is enough to share out."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from fhir_proposals.fhir import documents
from fhir_proposals.fhir.documents import Source
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.validation import TerminologyServer
from fhir_proposals.proposal.validation import pairs
from fhir_proposals.proposal.validation.checker import Checker
from fhir_proposals.proposal.validation.loading import load_profiles
from fhir_proposals.proposal.validation.regrading import regraded
from fhir_proposals.proposal.validation.verdict import Verdict

# A batch is about 50 ms of work: long enough to be worth sending, short enough to keep memory flat.
_BATCH_BYTES = 2**18
_BATCHES_WORTH_A_POOL = 4


class _Item(NamedTuple):
    name: str
    line: int
    data: bytes


class _Result(NamedTuple):
    verdict: Verdict
    facts: pairs.Facts | None
    claims: list[pairs.Claim]


class _Job:
    """Checks batches."""

    def __init__(
        self, profiles: Sequence[str], igs: Source | Sequence[Source], **options: Any
    ) -> None:
        definitions, self.profiles = load_profiles(profiles, igs)
        self.checker = Checker(None, definitions, **options)

    def run(self, batch: list[_Item]) -> list[_Result]:
        return [self._check(item) for item in batch]

    def _check(self, item: _Item) -> _Result:
        document = documents.parse(item.data, item.name)
        verdict = self.checker.check_document(document, self.profiles)._replace(line=item.line)
        if document.resource is None or not (kinds := self.checker.kinds(verdict.profiles)):
            return _Result(verdict, None, [])
        guide = self.checker.guide
        claims = list(pairs.claims_of(document.resource, kinds, guide))
        located = document.located(claim.issue for claim in claims)
        claims = [c._replace(issue=issue) for c, issue in zip(claims, located, strict=True)]
        return _Result(verdict, pairs.facts_of(document.resource, kinds, guide), claims)


def find_files(paths: Source | Iterable[Source]) -> list[Source]:
    """The files that paths name, each once. Raises `CannotRun` if one names nothing."""
    files: list[Source] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if path != "-" and Path(path).is_dir():
            if not (found := documents.files_in(path)):
                raise CannotRun(f"There is no JSON, XML or NDJSON file in {os.fspath(path)}.")
            files += map(str, found)
        elif path == "-" or Path(path).exists():
            files.append(os.fspath(path))
        else:
            raise CannotRun(f"There is no file or folder {os.fspath(path)}.")
    return list(dict.fromkeys(files))


def validate_files(
    paths: Source | Iterable[Source],
    profiles: Sequence[str] = (),
    igs: Source | Sequence[Source] = (),
    *,
    terminology: TerminologyServer | None = None,
    messages: Source | None = None,
    allow_extensions: Sequence[str] = (),
    ndjson: bool = False,
    workers: int = 1,
    progress: Callable[[int], None] = lambda size: None,
) -> Iterator[Verdict]:
    """Yield a verdict for each resource, in order, except that review records come last.

    They wait because each is compared with its proposal, if that is among the inputs. A profile
    may be a file, and `igs` are as for `fhir.packages.load`. `ndjson` reads every input as NDJSON.
    `messages` and `allow_extensions` are as for `Checker`.
    `progress` is told the bytes that each step has covered. Raises `CannotRun`.
    """
    files = find_files(paths)
    make_job = partial(_Job, profiles, igs, allow_extensions=allow_extensions)
    job = make_job(terminology=terminology, messages=() if messages is None else messages)
    batches = _batches(chain.from_iterable(_items(file, ndjson) for file in files), progress)
    head = list(islice(batches, _BATCHES_WORTH_A_POOL))
    # With a terminology server the time goes in waiting, and one cache of answers serves best.
    if workers > 1 and len(head) == _BATCHES_WORTH_A_POOL and terminology is None:
        make_job = partial(make_job, messages=job.checker.regradings)
        done = _in_parallel(chain(head, batches), workers, make_job)
    else:
        done = map(job.run, chain(head, batches))
    return map(_on_its_line, _paired(chain.from_iterable(done), job.checker))


def _items(file: Source, ndjson: bool) -> Iterator[_Item]:
    name = documents.display_name(file)
    if not (ndjson or documents.is_ndjson(file)):
        yield _Item(name, 0, documents.read_bytes(file))
        return
    number = 0
    for number, line in documents.read_lines(file):
        yield _Item(name, number, line)
    if not number:
        yield _Item(name, 0, b"")


def _batches(items: Iterable[_Item], progress: Callable[[int], None]) -> Iterator[list[_Item]]:
    batch: list[_Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.data) + 100
        progress(len(item.data))
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


_worker_job: _Job


def _start_worker(make_job: Callable[[], _Job]) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    global _worker_job
    _worker_job = make_job()


def _run_in_worker(batch: list[_Item]) -> list[_Result]:
    return _worker_job.run(batch)


def _in_parallel(
    batches: Iterator[list[_Item]], workers: int, make_job: Callable[[], _Job]
) -> Iterator[list[_Result]]:
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(make_job,)) as pool:
        # `pool.map` would read the whole input before it gave the first result.
        running = deque(pool.submit(_run_in_worker, b) for b in islice(batches, 2 * workers))
        while running:
            running.extend(pool.submit(_run_in_worker, b) for b in islice(batches, 1))
            yield running.popleft().result()


def _paired(results: Iterable[_Result], checker: Checker) -> Iterator[Verdict]:
    stored: dict[str, list[pairs.Facts]] = {}
    unstored: list[pairs.Facts] = []
    records: list[_Result] = []
    for result in results:
        if result.facts and result.facts.reference:
            stored.setdefault(result.facts.reference, []).append(result.facts)
        elif result.facts and len(unstored) < 2:
            unstored.append(result.facts)
        if result.claims:
            records.append(result)
        else:
            yield result.verdict
    # One proposal that has no id yet and one record, given together, are meant for each other.
    lone = unstored if len(unstored) == len(records) == 1 else []
    for verdict, _, claims in records:
        found = pairs.judge(claims, stored.get(claims[0].reference, lone), checker.guide)
        kept = regraded(found, checker.regradings, {}, lambda resource: True)
        suppressed = verdict.suppressed + len(found) - len(kept)
        yield verdict._replace(issues=(*verdict.issues, *kept), suppressed=suppressed)


def _on_its_line(verdict: Verdict) -> Verdict:
    if not verdict.line:
        return verdict
    issues = tuple(i.at_line(verdict.line, i.column) for i in verdict.issues)
    return verdict._replace(issues=issues)
