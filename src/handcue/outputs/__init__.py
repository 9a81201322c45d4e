"""Events to commands, key presses, webhooks and MQTT."""

from handcue.outputs.dispatch import Outputs
from handcue.outputs.rules import load_outputs

__all__ = ["Outputs", "load_outputs"]
