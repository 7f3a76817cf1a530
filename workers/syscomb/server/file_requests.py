"""What both protocols do with an uploaded file."""

import asyncio
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from aiohttp import web

from syscomb.core.errors import SyscombError
from syscomb.core.limits import CHUNK_SEGMENTS
from syscomb.core.options import Options
from syscomb.core.records import Result
from syscomb.server.backend import WaitPolicy
from syscomb.server.exchange import Exchange
from syscomb.server.plain_texts import refuse_failures, with_terms
from syscomb.server.service import Service
from syscomb.server.uploads import Translation, Upload, open_upload
from syscomb.text.glossary import Glossary

_CHUNK_SECONDS = 900.0


async def start_file(
    service: Service, exchange: Exchange, fields: Mapping[str, Any], options: Options, glossary: Glossary | None = None
) -> Translation:
    """A file that cannot be read is refused at once."""
    if not isinstance(upload := fields.get("file"), Upload):
        raise SyscombError("file: it is missing; send it as a part of a multipart form, with a file name")
    if isinstance(name := fields.get("filename"), str) and name:
        upload = upload._replace(name=name)
    choice = service.choose(exchange, None, options)
    service.catalogue.plan(choice, options)
    service.uploads.check_room()
    opened = await asyncio.to_thread(open_upload, upload, options)

    async def translate() -> list[Result]:
        results = []
        for start in range(0, len(opened.segments), CHUNK_SEGMENTS):
            chunk = [with_terms(each, glossary) for each in opened.segments[start : start + CHUNK_SEGMENTS]]
            refuse_failures(
                translated := await service.backend.translate(chunk, choice, WaitPolicy(_CHUNK_SECONDS, is_file=True))
            )
            results += [each.result for each in translated]
        return results

    return service.uploads.start(upload, opened, translate)


def file_response(held: Translation) -> web.Response:
    disposition = f"attachment; filename*=UTF-8''{quote(held.name[-120:], safe='', errors='replace')}"
    return web.Response(
        body=held.data, content_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )
