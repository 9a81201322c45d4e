"""A camera's topics, and how Home Assistant is told of them."""

import json
import re
from collections.abc import Sequence

from handcue import __version__


def entities(prefix: str, base: str, statuses: Sequence[str], gestures: Sequence[str]) -> dict[str, str]:
    """Discovery messages by topic. The entities are available while all of `statuses` say `online`."""
    identity = re.sub(r"[^a-zA-Z0-9_-]", lambda match: f"_{ord(match[0]):x}", base)
    device = {"identifiers": [identity], "name": base, "sw_version": __version__}
    available: dict[str, object] = {"availability_topic": statuses[0]}
    if len(statuses) > 1:
        available = {"availability": [{"topic": topic} for topic in statuses], "availability_mode": "all"}
    described: dict[str, dict[str, object]] = {
        "event": {"name": "Gesture", "state_topic": f"{base}/event", "event_types": list(gestures)},
        "switch": {
            "name": "Enabled",
            "state_topic": f"{base}/enabled",
            "command_topic": f"{base}/enabled/set",
            "retain": True,  # so that the switch outlasts a restart
        },
    }
    return {
        f"{prefix}/{kind}/{identity}/config": json.dumps(
            entity | available | {"unique_id": f"{identity}_{str(entity['name']).lower()}", "device": device}
        )
        for kind, entity in described.items()
    }
