"""The JSON Schema of the wire and of records, generated from their types."""

from typing import Any

import msgspec

from samedeal_protocol.messages import AnyMessage
from samedeal_protocol.records import Record
from samedeal_protocol.requests import AnyRequest


def json_schema() -> dict[str, Any]:
    (request, message, record), parts = msgspec.json.schema_components([AnyRequest, AnyMessage, Record])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "samedeal",
        "anyOf": [{"$ref": "#/$defs/AnyRequest"}, {"$ref": "#/$defs/AnyMessage"}, record],
        "$defs": {"AnyRequest": request, "AnyMessage": message, **parts},
    }
