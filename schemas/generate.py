"""Write each message's JSON Schema from the code. The golden bytes beside them are never written again."""

import json
from pathlib import Path

from syscomb.kafka.wire.messages import MESSAGE_TYPES, json_schema

for kind in MESSAGE_TYPES:
    Path(__file__).with_name(f"{kind}.schema.json").write_text(json.dumps(json_schema(kind), indent=2) + "\n")
