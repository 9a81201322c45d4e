from handcue.spotting.event import Event

# A name that means something to a shell, a URL, a header, a topic, JSON and a template.
AWKWARD = "a b/#+?&$(echo x);\"'\r\nX-Y: {start} 左"
GESTURES = ["left", "right", "up", "down", "clockwise", "counterclockwise", "7", AWKWARD]


def event(label, start=1.0):
    return Event(label, start, start + 0.5, start + 0.75, 0.9)


def held(label, start, end, hand=0):
    """The phases of a pose of the right hand. It fires after 0.4 s, and its end is known 0.2 s late."""
    times = [round(start + tenth / 10, 2) for tenth in range(4, round(10 * (end - start)) + 1)]
    steps = [*((at, at, "hold" if at > times[0] else "start") for at in times), (end, end + 0.2, "end")]
    return [Event(label, start, at, fired, 0.9, hand, "right", phase=phase) for at, fired, phase in steps]


def moved(control, values, start=0.0, **more):
    """A control with a value in each frame. The last is its end."""
    phases = ["start", *["move"] * (len(values) - 2), "end"]
    return [
        Event(
            control, start, at := start + n / 30, at, 1.0, 0, phase=phase, kind="control", value=value, **more
        )
        for n, (phase, value) in enumerate(zip(phases, values, strict=True))
    ]
