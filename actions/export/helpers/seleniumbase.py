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

LOCATE, ROUTINES = "locate.js", "the other JavaScript files"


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

    #- click_on needs reach passesThrough
    def click_on(self, steps: list) -> None:
        """Unlike click, this never falls back to a click by script, which would pass on a covered button."""

        def attempt() -> None:
            element = self.reach(steps)
            if self.execute_script("return " + ROUTINES, element, ["passesThrough"]):
                ActionChains(self.driver, duration=0).click(element).perform()
            else:
                element.click()

        self.eventually(attempt)

    #- drag needs lift release perform steerDrag
    def drag(self, source: list, place: str, target: list) -> None:
        """Drops source before, on or after target, and fails if it ends elsewhere."""
        self.point_at(source)  # a handle may show only then
        item = self.locate(source)
        shown = self.matches(target)
        if not shown:
            self.lift(item)  # and a drop zone only now
        zone = self.locate(target)
        self.start(zone, "steerDrag", place, item)
        self.execute_script("return window.routine.next()")
        if shown:
            self.lift(item)
        self.execute_script("arguments[0].scrollIntoViewIfNeeded()", zone)
        x, y = self.middle_of(zone)
        self.move_by(x - self.pointer[0], y - self.pointer[1], 12)
        self.perform()

    #- drag_by needs lift release
    def drag_by(self, source: list, x: float, y: float) -> None:
        self.point_at(source)  # a handle may show only then
        self.lift(self.locate(source))
        self.move_by(x - 8, y - 8, 12)
        for nudge in (1, -1):  # a page takes a drop only after it has seen the pointer rest and move on the spot
            time.sleep(0.1)
            self.move_by(nudge, 0, 1)
        self.release()

    #- lift needs point_at release handleOf
    def lift(self, source: WebElement) -> None:
        """Unlike drag_and_drop, this passes the delay and the distance that drag libraries wait for."""
        x, y = self.middle_of(self.execute_script("return " + ROUTINES, source, ["handleOf"]))
        self.pointer = (x + 1, y + 1)  # a page may take a press on the very centre for a screen reader's
        self.mouse("mouseMoved", button="none")
        self.mouse("mousePressed", buttons=1, clickCount=1)
        time.sleep(0.35)
        self.move_by(8, 8, 4)
        time.sleep(0.05)

    def middle_of(self, element: WebElement) -> tuple[float, float]:
        box = self.execute_script("return arguments[0].getBoundingClientRect().toJSON()", element)
        left, top = getattr(self, "corner", (0, 0))
        return left + box["x"] + box["width"] / 2, top + box["y"] + box["height"] / 2

    #- point_at needs reach
    def point_at(self, steps: list, check: str = "obstacleTo") -> ActionChains:
        self.eventually(lambda: ActionChains(self.driver, duration=0).move_to_element(self.reach(steps, check)).perform())
        return ActionChains(self.driver)

    #- reach needs locate obstacleTo coverOf
    def reach(self, steps: list, check: str = "obstacleTo") -> WebElement:
        element = self.only_match(steps)
        problem = self.execute_script("return " + ROUTINES, element, [check])
        assert not problem, f"{steps} {problem}"
        return element

    #- enter needs perform typeText
    def enter(self, steps: list, text: str) -> None:
        """Replaces what a field holds, key by key."""
        self.eventually(lambda: self.start(self.only_match(steps), "typeText", text))
        self.perform()

    #- choose needs perform selectOptions
    def choose(self, steps: list, *options: str) -> None:
        """Chooses in a drop-down, a list box or a combobox, and fails if the choice does not hold."""
        self.eventually(lambda: self.start(self.only_match(steps), "selectOptions", options))
        self.perform()

    #- perform needs release locate
    def start(self, element: WebElement, *call: object) -> None:
        self.execute_script("window.routine = " + ROUTINES, element, list(call))

    def perform(self) -> None:
        """Does what the routine in the page asks for, until it ends or opens a dialog."""
        keys = {"Backspace": Keys.BACKSPACE, "ArrowUp": Keys.UP, "ArrowDown": Keys.DOWN}
        primary = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
        routine = "window.routine"
        while not alert_is_present()(self.driver):
            step = self.execute_script(f"return {routine}.next().then((next) => next.value)")
            chain = ActionChains(self.driver, duration=0)
            if step is None:
                return
            if isinstance(step, WebElement):
                step.click()
            elif isinstance(step, list):
                self.move_by(step[0], step[1], 3)
            elif step == "release":
                self.release()
            elif step == "check":
                routine = "window.routine?"  # the page may leave
            elif step == "ControlOrMeta+a":
                chain.key_down(primary).send_keys("a").key_up(primary).perform()
            else:
                chain.send_keys(keys.get(step, step)).perform()

    #- release
    def release(self) -> None:
        self.mouse("mouseReleased", clickCount=1)
        time.sleep(0.6)  # an item may glide into its place before the page takes note

    def move_by(self, x: float, y: float, steps: int) -> None:
        for _ in range(steps):
            self.pointer = (self.pointer[0] + x / steps, self.pointer[1] + y / steps)
            self.mouse("mouseMoved", buttons=1)

    def mouse(self, kind: str, **more: object) -> None:
        """This needs Chromium. WebDriver's own drag must be one chain: between two, the page loses its pointer capture."""
        x, y = self.pointer
        self.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, "button": "left", **more})

    #- upload needs locate
    def upload(self, steps: list, *files: str) -> None:
        field = self.locate(steps)
        assert field.get_attribute("type") == "file", f"WebDriver gives files only to a file field, and {steps} is none"
        field.send_keys("\n".join(os.path.abspath(file) for file in files))

    #- bring_into_view needs locate
    def bring_into_view(self, steps: list) -> None:
        self.eventually(lambda: self.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.only_match(steps)))

    #- inside needs locate
    @contextmanager
    def inside(self, *steps: object) -> Iterator[None]:
        frame, outer = self.locate(list(steps)), getattr(self, "corner", (0, 0))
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
    def expect_text(self, steps: list, text: str) -> None:
        """Unlike assert_text, this counts any run of white space, a line break too, as one space."""

        def check() -> None:
            wanted, found = " ".join(text.split()), " ".join(self.only_match(steps).text.split())
            assert wanted in found if wanted else not found, f"expected the text {wanted!r} in {steps}, got {found!r}"

        self.eventually(check)

    #- expect_hidden needs matches eventually
    def expect_hidden(self, steps: list, in_frames_too: bool) -> None:
        """Unlike assert_element_not_visible, this takes no failed search for a hidden element."""

        def check() -> None:
            assert not self.matches(steps, False), f"expected no visible match of {steps}"
            for frame in self.matches(["iframe, frame"]) if in_frames_too else []:
                self.driver.switch_to.frame(frame)
                try:
                    check()
                finally:
                    self.driver.switch_to.parent_frame()

        self.eventually(check)

    #- locate needs matches eventually
    def locate(self, steps: list) -> WebElement:
        """Waits until exactly one visible element matches."""
        return self.eventually(lambda: self.only_match(steps))

    def only_match(self, steps: list) -> WebElement:
        found = self.matches(steps)
        assert len(found) == 1, f"expected 1 visible match of {steps}, got {len(found)}"
        return found[0]

    #- matches
    def matches(self, steps: list, or_file_field: bool = True) -> list[WebElement]:
        """Each step looks below what the one before found, or narrows it. A plain string is CSS."""
        found = self.execute_script("return " + LOCATE, steps, or_file_field)
        assert found is not None, "the page is still loading"
        return found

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
    return {"like": text}


#- regex

def regex(source: str, flags: str) -> dict:
    """Matches as a JavaScript regular expression does."""
    return {"regex": source, "flags": flags}
