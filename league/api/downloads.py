"""Answers that are files."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

JSON_LINES, CSV, ZIP = "application/x-ndjson", "text/csv", "application/zip"
BATCH_BYTES = 64 * 1024


def download(chunks: Iterator[bytes], *, name: str, media_type: str) -> StreamingHttpResponse:
    """Makes the chunks a batch at a time, each once the reader has taken the one before."""
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    content_type = f"{media_type}; charset=utf-8" if media_type == CSV else media_type
    return StreamingHttpResponse(_paced(chunks), content_type=content_type, headers=headers)


async def _paced(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Given an ordinary iterator, Django would gather all of it before it sent any."""
    while batch := await sync_to_async(_next_batch)(chunks):
        yield batch


def _next_batch(chunks: Iterator[bytes]) -> bytes:
    batch = bytearray()
    try:
        while len(batch) < BATCH_BYTES and (chunk := next(chunks, None)) is not None:
            batch += chunk
        return bytes(batch)
    finally:
        # A slow reader must not keep one of the pool's few connections.
        if not connection.in_atomic_block:
            connection.close()
