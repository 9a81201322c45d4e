"""Events to commands, keys, the mouse, webhooks, MQTT and files of annotations."""

from handcue.outputs.annotations import write_annotations
from handcue.outputs.dispatch import Outputs
from handcue.outputs.rules import load_outputs

__all__ = ["Outputs", "load_outputs", "write_annotations"]
