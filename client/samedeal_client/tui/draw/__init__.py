"""Drawing: functions from plain values to a canvas, which know nothing of Textual or the network."""
