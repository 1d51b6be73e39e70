"""What SeleniumBase exports are given as they need it: each piece that follows a "#-" heading."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from selenium.common import UnexpectedAlertPresentException, WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.expected_conditions import alert_is_present
from seleniumbase import BaseCase, config

LOCATE, ROUTINES = "the bundle of src/locate.js", "the bundle of the other files there"


class RecordedTest(BaseCase):
    #- set_viewport
    def set_viewport(self, width: int, height: int) -> None:
        """Sizes the window so that the page, without the browser's own bars, has this size."""
        self.set_window_size(width, height)
        bars = self.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.set_window_size(width + bars[0], height + bars[1])

    #- settle
    def setUp(self) -> None:
        config.log_cdp_events = True  # Chromium then logs requests, which WebDriver does not see
        super().setUp()

    def settle(self, quiet: float) -> None:
        """Waits, for 3 seconds at most, until no request has run for so many seconds."""
        running, start = set(), time.monotonic()
        last = start
        while (running or time.monotonic() < last + quiet) and time.monotonic() < start + 3:
            time.sleep(0.02)
            for entry in self.driver.get_log("performance") if self.is_chromium() else []:
                event = json.loads(entry["message"])["message"]
                if event["method"] == "Network.requestWillBeSent":
                    running.add(event["params"]["requestId"])
                elif event["method"] in ("Network.loadingFinished", "Network.loadingFailed"):
                    running.discard(event["params"]["requestId"])
                    last = time.monotonic()

    #- click_on needs reach
    def click_on(self, parts: list) -> None:
        """Unlike click, this never falls back to a click by script, which would pass on a covered button."""

        def attempt() -> None:
            element = self.reach(parts)
            if self.execute_script("return " + ROUTINES, element, ["passesThrough"]):
                ActionChains(self.driver, duration=0).click(element).perform()
            else:
                element.click()

        self.eventually(attempt)

    #- drag needs point_at perform drag.js
    def drag(self, source: list, place: str, target: list) -> None:
        """Drops source before, on or after target, and fails if it ends elsewhere."""
        self.point_at(source)  # a handle may show only then
        item, zone = self.locate(source), self.locate(target) if self.matches(target) else None
        self.start(item, "lift", zone, place)
        self.perform()
        self.start(zone or self.locate(target), "drop", item, place)  # and a drop zone only now
        self.perform()

    #- drag_by needs point_at perform drag.js
    def drag_by(self, source: list, x: float, y: float) -> None:
        self.point_at(source)  # a handle may show only then
        self.start(self.locate(source), "dragBy", x, y)
        self.perform()

    #- point_at needs reach
    def point_at(self, parts: list, check: str = "obstacleTo") -> ActionChains:
        self.eventually(lambda: ActionChains(self.driver, duration=0).move_to_element(self.reach(parts, check)).perform())
        return ActionChains(self.driver)

    #- reach needs locate aim.js
    def reach(self, parts: list, check: str = "obstacleTo") -> WebElement:
        element = self.only_match(parts)
        problem = self.execute_script("return " + ROUTINES, element, [check])
        assert not problem, f"{parts} {problem}"
        return element

    #- enter needs perform fields.js
    def enter(self, parts: list, text: str) -> None:
        """Replaces what a field holds, key by key."""
        self.eventually(lambda: self.start(self.only_match(parts), "typeText", text))
        self.perform()

    #- choose needs perform fields.js
    def choose(self, parts: list, *options: str) -> None:
        """Chooses in a drop-down, a list box or a combobox, and fails if the choice does not hold."""
        self.eventually(lambda: self.start(self.only_match(parts), "selectOptions", options))
        self.perform()

    #- perform needs mouse locate aim.js
    def start(self, element: WebElement, *call: object) -> None:
        self.execute_script("window.routine = " + ROUTINES, element, list(call))

    def perform(self) -> None:
        """Does what the routine in the page asks for, until it ends or opens a dialog."""
        keys = {"Backspace": Keys.BACKSPACE, "ArrowUp": Keys.UP, "ArrowDown": Keys.DOWN}
        primary = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
        routine = "window.routine"
        while not alert_is_present()(self.driver):
            request = self.execute_script(f"return {routine}.next().then((next) => next.value)")
            chain = ActionChains(self.driver, duration=0)
            if request is None:
                return
            if isinstance(request, WebElement):
                request.click()
            elif isinstance(request, list):
                self.move_through(request)
            elif request in ("mouseDown", "mouseUp"):
                self.buttons = int(request == "mouseDown")
                self.mouse("mousePressed" if self.buttons else "mouseReleased", button="left", clickCount=1)
            elif request == "check":
                routine = "window.routine?"  # the page may leave
            elif request == "ControlOrMeta+a":
                chain.key_down(primary).send_keys("a").key_up(primary).perform()
            else:
                chain.send_keys(keys.get(request, request)).perform()

    #- mouse needs corner
    buttons = 0

    def move_through(self, points: list) -> None:
        root = self.execute_script("return document.documentElement.getBoundingClientRect().toJSON()")
        for x, y in points:
            self.pointer = {"x": self.corner[0] + root["x"] + x, "y": self.corner[1] + root["y"] + y}
            self.mouse("mouseMoved", button="left" if self.buttons else "none")

    def mouse(self, kind: str, **more: object) -> None:
        """This needs Chromium. WebDriver's own drag must be one chain: between two, the page loses its pointer capture."""
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, "buttons": self.buttons, **self.pointer, **more})

    #- upload needs locate
    def upload(self, parts: list, *files: str) -> None:
        field = self.locate(parts)
        assert field.get_attribute("type") == "file", f"WebDriver gives files only to a file field, and {parts} is none"
        field.send_keys("\n".join(os.path.abspath(file) for file in files))

    #- bring_into_view needs locate
    def bring_into_view(self, parts: list) -> None:
        self.eventually(lambda: self.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.only_match(parts)))

    #- inside needs corner locate
    @contextmanager
    def inside(self, *parts: object) -> Iterator[None]:
        frame, outer = self.locate(list(parts)), self.corner
        left, top = self.execute_script(
            """const [frame] = arguments;
            frame.scrollIntoView({block: 'nearest'});
            const { x, y } = frame.getBoundingClientRect();
            return [x + frame.clientLeft, y + frame.clientTop];""",
            frame,
        )
        self.corner = (outer[0] + left, outer[1] + top)
        self.driver.switch_to.frame(frame)
        yield
        self.driver.switch_to.parent_frame()
        self.corner = outer

    #- corner
    corner = (0, 0)  # of the frame that the test is in

    #- close_tab needs known_tabs
    def close_tab(self) -> None:
        self.known_tabs()
        self.driver.close()
        self.switch_to_newest_tab()

    #- go_to_tab needs known_tabs eventually
    def go_to_tab(self, number: int) -> None:
        self.eventually(lambda: self.assertGreaterEqual(len(self.known_tabs()), number, "tabs opened"))
        self.switch_to_tab(self.known_tabs()[number - 1])

    #- known_tabs
    def known_tabs(self) -> list[str]:
        """Every tab so far: one that closes keeps its number."""
        self.handles = list(dict.fromkeys([*getattr(self, "handles", []), *self.driver.window_handles]))
        return self.handles

    #- expect_text needs locate
    def expect_text(self, parts: list, text: str) -> None:
        """Unlike assert_text, this counts any run of white space, a line break too, as one space."""

        def check() -> None:
            wanted, found = " ".join(text.split()), " ".join(self.only_match(parts).text.split())
            assert wanted in found if wanted else not found, f"expected the text {wanted!r} in {parts}, got {found!r}"

        self.eventually(check)

    #- expect_hidden needs matches eventually
    def expect_hidden(self, parts: list, in_frames_too: bool) -> None:
        """Unlike assert_element_not_visible, this takes no failed search for a hidden element."""

        def check() -> None:
            assert not self.matches(parts, False), f"expected no visible match of {parts}"
            for frame in self.matches(["iframe, frame"]) if in_frames_too else []:
                self.driver.switch_to.frame(frame)
                try:
                    check()
                finally:
                    self.driver.switch_to.parent_frame()

        self.eventually(check)

    #- locate needs matches eventually
    def locate(self, parts: list) -> WebElement:
        """Waits until exactly one visible element matches."""
        return self.eventually(lambda: self.only_match(parts))

    def only_match(self, parts: list) -> WebElement:
        found = self.matches(parts)
        assert len(found) == 1, f"expected 1 visible match of {parts}, got {len(found)}"
        return found[0]

    #- matches needs locate.js
    def matches(self, parts: list, or_file_field: bool = True) -> list[WebElement]:
        """Each part looks below what the one before found, or narrows it. A plain string is CSS."""
        return self.execute_script("return " + LOCATE, parts, or_file_field)

    #- eventually
    def eventually(self, attempt: Callable[[], Any]) -> Any:
        """Tries again, from the search on, so the page may replace an element meanwhile."""
        deadline = time.monotonic() + 10
        while True:
            try:
                return attempt()
            except (AssertionError, WebDriverException) as error:
                if isinstance(error, UnexpectedAlertPresentException) or time.monotonic() > deadline:
                    raise
            time.sleep(0.1)


#- like

def like(text: str) -> dict:
    """Matches a piece of a text, in any case. A plain string matches the whole text."""
    return {"mode": "substring", "text": text, "ignoreCase": True}


#- regex

def regex(source: str, flags: str) -> dict:
    """Matches as a JavaScript regular expression does."""
    return {"mode": "regexp", "text": source, "flags": flags}
