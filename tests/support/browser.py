"""A real headless Chromium, driven over its debugging pipe."""

import base64
import fcntl
import json
import os
import select
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.support import needs
from tests.support.processes import PATIENCE

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--remote-debugging-pipe"),
)
_SHOWN = """(selector) => [...document.querySelectorAll(selector)].filter((each) => {
    const box = each.getBoundingClientRect();
    const frames = [(each.closest("ol") ?? each).getBoundingClientRect(), new DOMRect(0, 0, innerWidth, innerHeight)];
    return box.width && frames.every((frame) => box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1
        && box.left >= frame.left - 1 && box.right <= frame.right + 1);
}).map((each) => each.textContent)"""
_MIDDLE = """(selector) => {
    document.querySelector(selector).scrollIntoView({ block: "center" });
    const box = document.querySelector(selector).getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
}"""
_PAINTED = """async (png) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (each) => each.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const pixels = canvas.getImageData(0, 0, image.width, image.height).data;
    const columns = new Set();
    let painted = 0;
    for (let at = 0; at < pixels.length / 4; at++) {
        if (!pixels[4 * at + 3]) continue;
        painted++;
        columns.add(at % image.width);
    }
    return [painted / image.width / image.height, [...columns]];
}"""


class Browser:
    """Use it in a `with`. It speaks to one tab at a time."""

    def __init__(self, profile):
        program = needs.program("chromium", "chromium-browser", "google-chrome")
        its_input, self._output = os.pipe()
        self._input, its_output = os.pipe()

        def give_it_the_pipes():  # it reads descriptor 3 and writes 4
            for number, end in enumerate([fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (its_input, its_output)], 3):
                os.dup2(end, number)

        self._process = subprocess.Popen(
            [program, *_FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0), "about:blank"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            close_fds=False,
            preexec_fn=give_it_the_pipes,
            start_new_session=True,
        )
        os.close(its_input)
        os.close(its_output)
        self._unread = b""
        self._calls = 0
        self._session = {}
        self.events = []

    def __enter__(self):
        try:
            self._open_tab()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        os.close(self._input)
        os.close(self._output)

    @contextmanager
    def another_tab(self):
        """The tab in use stays open behind it."""
        behind = self._session
        tab = self._open_tab()
        try:
            yield self
        finally:
            self._session = behind
            self.call("Target.closeTarget", targetId=tab)

    def call(self, method, **params):
        self._calls += 1
        message = {"id": self._calls, "method": method, "params": params, **self._session}
        os.write(self._output, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._calls:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def open(self, url, size=(1280, 720)):
        self.call("Page.navigate", url="about:blank")
        self.events.clear()
        self.call(
            "Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=1, mobile=False
        )
        self.call("Page.navigate", url=url)
        self.wait_until(f"location.href == {json.dumps(url)} && document.readyState == 'complete'")

    def open_as(self, url, html):
        """Shows the HTML as if it came from that address, to which nothing is sent."""
        self.open("about:blank")
        self.call("Fetch.enable", patterns=[{"urlPattern": url}])
        self.value_of(f"setTimeout(() => location.replace({json.dumps(url)}))")
        while not (paused := [each for each in self.events if each.get("method") == "Fetch.requestPaused"]):
            self.events.append(self._receive())
        body = base64.b64encode(html.encode()).decode()
        headers = [{"name": "Content-Type", "value": "text/html"}]
        request = paused[0]["params"]["requestId"]
        self.call("Fetch.fulfillRequest", requestId=request, responseCode=200, body=body, responseHeaders=headers)

    def tap(self, selector):
        """Touches the middle of it, as a thumb does."""
        x, y = self.value_of(f"({_MIDDLE})({json.dumps(selector)})")
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def value_of(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value_of(f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def shown(self, selector):
        """Gives the text of each that is drawn, whole, inside the window and inside its list."""
        return self.value_of(f"({_SHOWN})({json.dumps(selector)})")

    def style(self, selector, name):
        return self.value_of(f"getComputedStyle(document.querySelector({json.dumps(selector)})).{name}")

    def wait_until(self, condition):
        """The condition is a script, or a function."""
        deadline = time.monotonic() + PATIENCE
        while not (condition() if callable(condition) else self.value_of(condition)):
            assert time.monotonic() < deadline, f"never true: {condition}\n{self.texts('body')}"
            time.sleep(0.05)

    def picture(self):
        """Gives a PNG."""
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def painted(self):
        """Gives the share of the picture's pixels that are not transparent, and the columns that hold any."""
        self.call("Emulation.setDefaultBackgroundColorOverride", color={"r": 0, "g": 0, "b": 0, "a": 0})
        return self.value_of(f"({_PAINTED})('{self.call('Page.captureScreenshot')['data']}')")

    def _open_tab(self):
        self._session = {}
        tab = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]}
        for domain in ("Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")
        return tab

    def _receive(self):
        while b"\0" not in self._unread:
            assert select.select([self._input], [], [], PATIENCE)[0], "Chromium does not answer"
            data = os.read(self._input, 2**20)
            assert data, "Chromium has ended"
            self._unread += data
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)
