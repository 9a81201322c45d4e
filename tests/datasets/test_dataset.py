"""Folders, layouts, manifests and intervals as people have them."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handcue.datasets import NONE, Interval, LabelledClip, read_dataset, read_intervals
from handcue.errors import HandcueError
from handcue.video import Excerpt


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).mkdir() if name.endswith("/") else (folder / name).touch()


def listing(folder, layout=None, data="."):
    clips = read_dataset(folder / data, layout)
    return [(c.clip.relative_to(folder).as_posix(), c.label, c.person) for c in clips]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


def test_folders_with_litter(tmp_path):
    make(
        tmp_path,
        "007/ann_10.MP4",
        "007/ann_2.mov",
        "NA/bo b.webm",
        "None/cy_1.5/1.png",
        "cafe\u0301/李_1.avi",
    )
    make(tmp_path, ".DS_Store", "README.md", ".git/x", "__MACOSX/007/._ann_2.mov", "007/._ann_2.mov")
    make(tmp_path, "007/Thumbs.db", "007/notes.txt", "007/old/")
    assert listing(tmp_path) == [
        ("007/ann_2.mov", "007", "ann"),
        ("007/ann_10.MP4", "007", "ann"),
        ("cafe\u0301/李_1.avi", "café", "李"),
        ("NA/bo b.webm", "NA", "bo b"),
        ("None/cy_1.5", NONE, "cy"),
    ]


def test_photos_and_landmark_recordings_are_clips(tmp_path):
    make(tmp_path, "fist/p1_1.jpg", "fist/p1_2.PNG", "fist/p2_1.npz", "fist/p3_1/1.jpg", "fist/p3_1/2.jpg")
    assert [(clip, person) for clip, _, person in listing(tmp_path)] == [
        ("fist/p1_1.jpg", "p1"),
        ("fist/p1_2.PNG", "p1"),
        ("fist/p2_1.npz", "p2"),
        ("fist/p3_1", "p3"),
    ]


def test_the_none_folder_may_be_empty(tmp_path):
    make(tmp_path, "wave/a.mp4", "NONE/")
    assert listing(tmp_path) == [("wave/a.mp4", "wave", "a")]


@pytest.mark.parametrize(
    ("layout", "file", "expected"),
    [
        ("{person}/{label}/{clip}", "Set1/0003/0000/frame-0.jpg", ("Set1/0003/0000", "0003", "Set1")),
        ("{person}_{label}_{clip}", "s1_fan_on_2.mp4", ("s1_fan_on_2.mp4", "fan_on", "s1")),
        ("*\\{person}-{label}.avi", "day (1)/ann-7.AVI", ("day (1)/ann-7.AVI", "7", "ann")),
        ("./clips/g{label}/{clip}/", "clips/g3/bo_1.mp4", ("clips/g3/bo_1.mp4", "3", "bo")),
    ],
)
def test_layouts(tmp_path, layout, file, expected):
    make(tmp_path, file, "notes.txt")
    assert listing(tmp_path, layout) == [expected]


@pytest.mark.parametrize(
    ("files", "data", "layout", "cause"),
    [
        ([], "missing", None, "missing: no such"),
        (["a.mp4"], ".", None, "each gesture needs one"),
        (["a.mp4"], "a.mp4", None, "a single clip"),
        (["wave/a.mp4", "fist/.DS_Store"], ".", None, "fist: .*no videos"),
        (["ann/wave/a.mp4"], ".", None, "--layout"),
        (["wave/a.mp4"], ".", "{person}/{clip}", "needs {label}"),
        (["wave/a.mp4"], ".", "{label}/{take}", "fields can be"),
        (["wave/a.mp4"], ".", "{label}{label}", "twice"),
        (["wave/a.mp4"], ".", "x/{label}/{clip}", "no clips laid out"),
    ],
)
def test_wrong_folders(tmp_path, files, data, layout, cause):
    make(tmp_path, *files)
    with pytest.raises(HandcueError, match=cause):
        read_dataset(tmp_path / data, layout)


@pytest.mark.parametrize(
    "text",
    [
        "clip,label,person,start,end\nin/a_1.mp4,007,,1.5,62.125\nb.mp4,NA,Zoë,,\n",
        "\ufeffClip;Label;Person;Start;End\r\nin\\a_1.mp4;007;;1,5;62,125\r\n;;;;\r\n\r\nb.mp4;NA;Zoë;;",
        'My "study, 2\n\nsep=,\nCLIP, LABEL, PERSON, START, END,,\n'
        'in/a_1.mp4, "007", a, "1,5", "62,125",,\nb.mp4,NA,Zoë',
        "note\tEnd (s)\tstart_time\tlabel\tclip\tperson\r"
        "x\t1:02.125\t0:00:01.5\t007\tin/a_1.mp4\r\t\t\tNA\tb.mp4\tZoë",
        "clip,label,person,start,end\nin/a_1.mp4,007,a,1.5,62.125\n# day 2\n"
        "clip,label,person,start,end\nb.mp4,NA,Zoë",
    ],
)
def test_manifests_as_saved(table, text):
    table.write_bytes(text.encode())
    assert read_dataset(table) == [
        LabelledClip(Excerpt(table.parent / "in" / "a_1.mp4", 1.5, 62.125), "007", "a"),
        LabelledClip(table.parent / "b.mp4", "NA", "Zoë"),
    ]


@pytest.mark.parametrize(
    "titles",
    [
        "begin,stop",
        "start,stop",
        "from,to",
        "t_start,t_end",
        "Time start,Time end",
        "Begin Time (s),End Time (s)",
        "startTime,ENDTIME",
        "onset,offset",
        "In,Out",
        "t0,t1",
        "from (in s),to (in s)",
        "start,end,onset,from,to,start_frame",
    ],
)
def test_titles_of_a_span(table, titles):
    table.write_text(f"clip,label,{titles}\n" + f"a.mp4,up,1,2\nclip,label,{titles}\n")
    assert read_dataset(table) == [LabelledClip(Excerpt(table.parent / "a.mp4", 1, 2), "up", "a")]
    assert read_intervals(table) == [Interval("up", 1, 2)]


def test_other_columns_are_no_span(table):
    table.write_text(
        "clip,label,gender,from,First name,Last name,frames,duration,time\na.mp4,up,f,x,A,B,9,1,2"
    )
    assert read_dataset(table) == [LabelledClip(table.parent / "a.mp4", "up", "a")]


def test_comments_may_hold_anything_and_names_may_start_with_a_hash(tmp_path):
    comments = ["# day 2, morning", '  # a, b, c, "d', "#old.mp4,wave", "## a,b", '"# day 3, noon",', "#,,"]
    (tmp_path / "#1.mp4").touch()
    (tmp_path / "a.csv").write_text("\n".join(["clip,label", *comments, "#1.mp4,up", '"#2.mp4",#']))
    assert listing(tmp_path, data="a.csv") == [("#1.mp4", "up", "#1"), ("#2.mp4", "#", "#2")]
    (tmp_path / "a.csv").write_text('label,start,end\n# up,1,2\n#note, more\n"#",3,4')
    assert read_intervals(tmp_path / "a.csv") == [Interval("#", 3, 4)]


@pytest.mark.parametrize(
    "time", ["1,200.5", "1.200,5", "1\xa0200,5", "20:00,5", "1.2005E3", "1200.5 s", "\uff11200.5"]
)
def test_spellings_of_a_time(table, time):
    table.write_text(f'label,start,end\nup,0,"{time}"', encoding="utf-8")
    assert read_intervals(table) == [Interval("up", 0, 1200.5)]


@pytest.mark.parametrize(("last", "count"), [("Total,4,6", 2), ("total,5,6", 3), ("left,4,6", 3)])
def test_a_row_of_totals_is_no_gesture(table, last, count):
    table.write_text(f"label,start,end\nup,1,2\nup,3,4\n{last}")
    assert len(read_intervals(table)) == count


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"a.mp4,wave\n", "no header with the columns clip,label"),
        (b"clip,label\n", "no clips"),
        ("clip,label\na.mp4,é".encode("cp1252"), "UTF-8"),
        (b"clip,label,Label\na,b,c", "line 1: two columns"),
        (b"clip,label,start_frame,end_frame\na,b,1,2", "'start frame'.*seconds"),
        (b"clip,label,frame_start,frame_end\na,b,1,2", "'frame start' and 'frame end'.*seconds"),
        (b"clip,label,first_frame,last_frame\na,b,1,2", "'first frame' and 'last frame'"),
        (b"clip,label,from_ms,to_ms\na,b,1,2", "'from ms' and 'to ms'"),
        (b"clip,label,beginFrame,stopFrame\na,b,1,2", "'begin frame' and 'stop frame'"),
        (b"clip,label,gesture onset,gesture offset\na,b,1,2", "'gesture onset'"),
        (b"clip,label,time1,time2\na,b,1,2", "'time1' and 'time2'.*seconds"),
        (b"clip,label,frame_0,frame_1\na,b,1,2", "'frame 0' and 'frame 1'"),
        (b"clip,label,Time (s),Duration (s)\na,b,1,2", "'time s' and 'duration s'"),
        (b"clip,label,begin,duration\na,b,1,2", "go together"),
        (b"clip,label,begin,onset,stop\na,b,1,2,3", "two columns are called start"),
        (b"clip,label,Anfang,Schluss\na,b,1,2\nx/../a,c,3,4", "line 3: .*both 'b' and 'c'.*start and end"),
        (b"clip,label,start,end\na,b,1,2\na,c,2,3\na,none,1.0,2", r"line 4: .*\[1-2 s\] is labelled both"),
        (b"label,clip\n#1,a.mp4", "line 2: '#1' may be a name or a comment"),
        (b"title\nclip,label\n\na.mp4,\n", "line 4: label is empty"),
        (b'clip,label\na,"wave\nb,fist\n', "line 2: .*quotes"),
        (b"clip,label,start,end,\na,b,1,5,2\n", "line 2: more cells"),
        (b"clip,label,start,end\na,b,,1\n", "start is empty"),
        (b'clip,label\na,"b\nc"\n', "line break"),
        (b"clip,label,start,end\na,b,2,1\n", "not after start"),
        (b"clip,label,start,end\na,b,-1,1\n", "'-1' is not a time"),
        (b"clip,label,start,end\na,b,0,nan\n", "'nan' is not a time"),
        (b'clip,label,start,end\na,b,1,"1,234"\n', "1234 or 1.234"),
        (b"clip;label;start;end\na;b;1,5;1.234\n", "1234 or 1.234"),
    ],
)
def test_wrong_manifests(table, content, cause):
    table.write_bytes(content)
    with pytest.raises(HandcueError, match=f"table.csv.*{cause}"):
        read_dataset(table)


def test_intervals(table):
    table.write_text("Truth\nLabel;Start;End\nup;4;5,5\nNone;2;4\n007;0,25;2\n")
    assert read_intervals(table) == [Interval("007", 0.25, 2), Interval("up", 4, 5.5)]
    table.write_text("label,start,end\n")
    assert read_intervals(table) == []


def test_a_table_of_several_recordings_gives_each_its_own_intervals(table, caplog):
    table.write_text("clip,label,start,end\na.mp4,up,1,2\nsub/b.mp4,down,3,4\nc.mp4,none,,\n")
    assert read_intervals(table, table.parent / "sub/../sub/b.mp4") == [Interval("down", 3, 4)]
    assert read_intervals(table, table.parent / "c.mp4") == []
    assert not caplog.text
    assert len(read_intervals(table, table.parent / "joined.mp4")) == 2
    assert "all its rows count" in caplog.text


@given(
    rows=st.lists(
        st.tuples(st.text("aB7左,;\t|\"'# ").map("<{}>".format), st.integers(0, 10**7)), min_size=1
    ),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_reads_back(table, rows, delimiter, quoting):
    intervals = [Interval(label, ms / 1000, (ms + 500) / 1000) for label, ms in rows]
    mark = "," if delimiter == ";" else "."
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        writer.writerow(["label", "start", "end"])
        writer.writerows([i.label, *(str(t).replace(".", mark) for t in (i.start, i.end))] for i in intervals)
    assert read_intervals(table) == sorted(intervals, key=lambda interval: interval.start)


PIECES = [*',,,;\t"\n\r\0 #:.-e019٣²\\/', "clip", "label", "start", "a.mp4", "1e99", "inf", "9" * 5000]
HEADERS = ["", "clip,label\n", "clip,label,start,end\na.mp4,wave,", "clip;label;end;start\na;b;"]
TEXTS = st.builds(str.__add__, st.sampled_from(HEADERS), st.lists(st.sampled_from(PIECES)).map("".join))


@settings(max_examples=400)
@given(content=st.one_of(TEXTS.map(str.encode), st.binary()))
def test_any_manifest_gives_clips_or_one_clear_line(table, content):
    table.write_bytes(content)
    try:
        clips = read_dataset(table)
    except HandcueError as error:
        assert str(error).startswith(str(table)) and "\n" not in str(error)
    else:
        assert clips and all(clip.label for clip in clips)


def test_real_sets(shared):
    assert len(read_dataset(shared / "data" / "smarthome")) == 382
    assert len({clip.person for clip in read_dataset(shared / "data" / "cambridge90")}) == 5
