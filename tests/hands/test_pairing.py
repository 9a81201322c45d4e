import pytest
from support.hands import SIZE, generated, still, swipe

from handcue.hands.pairing import find_performer

LEAD = swipe(560, 400)


def starts(tracks):
    return [track.centres[0, 0] * SIZE[0] for track in tracks]


@pytest.mark.parametrize(
    ("other", "is_partner"),
    [
        (swipe(200, 280, left=True), True),
        (still(280, 190, "victory", left=True), True),
        (still(280, 190, "fist", left=True), False),
        (still(280, 190, left=True), False),
        (swipe(200, 240, left=True, palm=18), False),
        (swipe(200, 280), False),
        (swipe(-200, -120, left=True), False),
    ],
    ids=["moving", "posing", "a fist", "relaxed", "further back", "another right hand", "out of reach"],
)
def test_a_partner_is_the_same_persons_and_takes_part(other, is_partner):
    performer = find_performer(generated(other, LEAD).tracks())
    assert starts(performer.lead) == pytest.approx([560], abs=6)
    assert len(performer.partner) == is_partner


@pytest.mark.parametrize("pose", ["victory", "thumbs_up"])
@pytest.mark.parametrize("rest", [None, "fist"])
def test_a_still_pose_leads_a_resting_hand_that_is_longer_in_view(pose, rest):
    hands = still(240, 190, rest, left=True), still(420, 190, pose, since=1)
    performer = find_performer(generated(*hands).tracks())
    assert [track.side for track in performer.lead if track.end > 1] == ["right"]
    assert not performer.partner


def test_a_hand_that_is_lost_and_found_stays_the_lead():
    hands = swipe(560, 400, until=1.3), still(100, 190, "open", since=1.6)
    performer = find_performer(generated(*hands).tracks())
    assert starts(performer.lead) == pytest.approx([560, 100], abs=6)
    assert not performer.partner


@pytest.mark.parametrize(("left", "side"), [(False, "right"), (True, "left")])
def test_a_track_knows_its_side_and_a_mirror_swaps_it(left, side):
    (track,) = generated(still(200, 190, "victory", left=left)).tracks()
    assert track.side == side != track.mirrored(1).side
