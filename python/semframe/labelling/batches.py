"""Cutting a stream of records into batches: large for speed, but not if someone is waiting."""

import threading
import time
from collections.abc import Iterable, Iterator

from semframe.annotation import Sentence

MOST_CHARACTERS = 400_000
_MOST_RECORDS = 4000
# A record that takes this many seconds to come is being waited for.
_SLOW = 0.05


def _size(record: Sentence) -> int:
    return len(record.text) + (len(str(record.meta)) if record.meta else 0)


def full_batches(records: Iterable[Sentence], most_characters: int) -> Iterator[list[Sentence]]:
    """These depend on the records alone, so that each run and each machine has the same."""
    batch, characters = list[Sentence](), 0
    for record in records:
        batch.append(record)
        characters += _size(record)
        if len(batch) == _MOST_RECORDS or characters >= most_characters:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def growing_batches(records: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Batches start at one record, grow while records come quickly, and end when one does not."""
    batch, characters, size, asked = list[Sentence](), 0, 1, time.monotonic()
    for record in records:
        batch.append(record)
        characters += _size(record)
        is_slow = time.monotonic() - asked > _SLOW
        if is_slow or len(batch) == size or characters >= MOST_CHARACTERS:
            yield batch
            batch, characters, size = [], 0, 1 if is_slow else min(4 * size, _MOST_RECORDS)
        asked = time.monotonic()
    if batch:
        yield batch


def live_batches(records: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    """Each batch is whatever has arrived, since another thread does the waiting."""
    arrived, characters = list[Sentence](), 0
    failure: BaseException | None = None
    has_ended = is_abandoned = False
    change = threading.Condition()

    def has_room() -> bool:
        return is_abandoned or (characters < MOST_CHARACTERS and len(arrived) < _MOST_RECORDS)

    def has_news() -> bool:
        return bool(arrived) or has_ended

    def read() -> None:
        nonlocal characters, failure, has_ended
        try:
            for record in records:
                with change:
                    arrived.append(record)
                    characters += _size(record)
                    change.notify()
                    change.wait_for(has_room)
                if is_abandoned:
                    break
        except BaseException as error:
            failure = error
        with change:
            has_ended = True
            change.notify()

    threading.Thread(target=read, daemon=True).start()
    try:
        while True:
            with change:
                change.wait_for(has_news)
                batch, arrived, characters = arrived, [], 0
                change.notify()
            if not batch:
                break
            yield batch
    finally:
        with change:
            is_abandoned = True
            change.notify()
    if failure:
        raise failure
