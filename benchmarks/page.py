"""How quick the page is, in Chromium with rendered video as its camera: python -m benchmarks.page

The folder holds 10 gestures of 5 takes. `--picture FILE.png` saves a picture of the page instead.
"""

import argparse
import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, expect

from benchmarks.environments import SCRATCH
from handcue.demo import GESTURES, render_gesture, render_stream
from handcue.video import write_video
from tests.ui.harness import chromium, server, write_camera

SIZE = (640, 480)
WATCH_SECONDS = 10
IN_A_ROW = 5

# A drawing is on screen with the browser's next frame, so that is when its delay is taken.
_TIME_THE_OVERLAY = """async (seconds) => {
  const delays = [];
  const listener = ({ detail }) =>
    requestAnimationFrame(() => delays.push(performance.now() - 1000 * detail.time));
  document.addEventListener("seen", listener);
  await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  document.removeEventListener("seen", listener);
  return delays;
}"""

# From the end of each recording until the page says that the model has one more take.
_TIME_THE_TAKES = """() => {
  const status = document.getElementById("model-status");
  const count = () => Number(status.textContent.match(/from (\\d+) takes/)?.[1] ?? 0);
  const [before, ends, stop] = [count(), [], MediaRecorder.prototype.stop];
  MediaRecorder.prototype.stop = function () { ends.push(performance.now()); stop.call(this); };
  window.waits = [];
  new MutationObserver(() => {
    while (waits.length < count() - before) waits.push(performance.now() - ends[waits.length]);
  }).observe(status, { childList: true });
}"""


def rendered(folder: Path, gestures: dict[str, str], takes: int, performed: list[str]) -> Path:
    """A folder of takes in `data`, and a camera file, rendered once and kept."""
    if not (folder / "camera.y4m").exists():
        for name, shown in gestures.items():
            (folder / "data" / name).mkdir(parents=True, exist_ok=True)
            for seed in range(takes):
                write_video(folder / "data" / name / f"me_{seed}.mp4", render_gesture(shown, seed, SIZE))
        write_camera(folder / "camera.y4m", render_stream(performed, 3, SIZE).frames())
    return folder


def measure(page: Page) -> None:
    delays = page.evaluate(_TIME_THE_OVERLAY, WATCH_SECONDS)
    median, slow = np.percentile(delays, [50, 95])
    print(f"Overlay: {len(delays) / WATCH_SECONDS:.1f} frames a second")
    print(f"Behind the camera: median {median:.0f} ms, 95th percentile {slow:.0f} ms")

    page.evaluate(_TIME_THE_TAKES)
    alone = [record(page, 1) for _ in range(3)]
    print(f"From a take to the model: median {np.median(alone):.1f} s, at most {max(alone):.1f} s")
    print(f"From the last of {IN_A_ROW} takes in a row: {record(page, IN_A_ROW):.1f} s")


def record(page: Page, takes: int) -> float:
    """The seconds from the end of the last take until the page shows them all in the model."""
    wanted = len(page.evaluate("waits")) + takes
    page.get_by_label("Takes in a row").select_option(str(takes))
    page.get_by_role("button", name="Record").first.click()
    while len(waits := page.evaluate("waits")) < wanted:
        time.sleep(0.2)
    return waits[-1] / 1000


def photograph(page: Page, path: Path) -> None:
    expect(page.locator("#events li").nth(2)).to_be_attached()
    # Hold the picture still at the moment when the circle is recognised.
    page.evaluate("""() => new Promise((resolve) => document.addEventListener("seen", ({ detail }) => {
      if (!detail.events.some(({ label }) => label === "volume up")) return;
      if (performance.now() - 1000 * detail.time > 45) return; // the overlay lags, so wait for the next time
      document.getElementById("camera").pause();
      Object.defineProperty(document, "hidden", { value: true }); // or the page reports a frozen camera
      document.getElementById("recognised").style.opacity = 1;
      resolve();
    }))""")
    page.screenshot(path=path, full_page=True)
    picture = Image.open(path).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path)
    picture = parser.parse_args().picture
    if picture:
        gestures = {"next slide": "left", "peace": "victory", "volume up": "counterclockwise"}
        source = rendered(SCRATCH / "page-picture", gestures, 2, list(gestures.values()))
    else:
        source = rendered(SCRATCH / "page", {name: name for name in GESTURES[:10]}, 5, ["clockwise", "left"])
    os.environ["HANDCUE_CACHE"] = str(source / "cache")
    with TemporaryDirectory() as scratch, chromium(source / "camera.y4m") as browser:
        folder = Path(shutil.copytree(source / "data", Path(scratch, "gestures")))
        with server(folder) as url:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(url)
            expect(page.locator("#model-status")).to_contain_text("recognised")
            expect(page.locator("#live-status")).to_have_text("1 hand")
            page.wait_for_load_state("networkidle")  # the strips are drawn
            if picture:
                photograph(page, picture)
            else:
                measure(page)


if __name__ == "__main__":
    main()
