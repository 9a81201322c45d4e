from handcue.spotting.event import Event

# A name that means something to a shell, a URL, a header, a topic, JSON and a template.
AWKWARD = "a b/#+?&$(echo x);\"'\r\nX-Y: {start} 左"
GESTURES = ["left", "right", "up", "down", "clockwise", "counterclockwise", "7", AWKWARD]


def event(label, start=1.0):
    return Event(label, start, start + 0.5, start + 0.75, 0.9)
