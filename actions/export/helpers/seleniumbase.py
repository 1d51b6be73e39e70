"""What SeleniumBase exports are given as they need it: each piece that follows a "#-" heading."""

import uuid

from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait
from seleniumbase import BaseCase

LOCATE, DROP_OFFSET, HANDLE = "locate.js", "drop.js", "grip.js"


class RecordedTest(BaseCase):
    #- drag needs lift drop
    def drag(self, source: str, place: str, target: str) -> None:
        """Drops source before, on or after target."""
        chain = self.lift(source)
        element = self.find_element(target)
        start, end = self.find_element(source).rect, element.rect
        dx, dy = (start[at] - end[at] + (start[size] - end[size]) / 2 for at, size in (("x", "width"), ("y", "height")))
        x, y = self.execute_script(DROP_OFFSET, element, {"place": place, "dx": dx, "dy": dy})
        in_view = """const [target] = arguments, { x, y, width, height } = target.getBoundingClientRect();
            return target.getRootNode().elementsFromPoint(x + width / 2, y + height / 2).includes(target);"""
        # A page loses its pointer capture between two chains, so only a scroll may come between.
        if not self.execute_script(in_view, element):
            chain.perform()
            self.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        self.drop(chain.move_to_element_with_offset(element, round(x), round(y)))

    #- drag_by needs lift drop
    def drag_by(self, source: str, x: int, y: int) -> None:
        self.drop(self.lift(source).move_by_offset(x - 8, y - 8))

    #- lift
    def lift(self, source: str) -> ActionChains:
        """Unlike drag_and_drop, this passes the delay and the distance that drag libraries wait for."""
        element = self.execute_script(HANDLE, self.find_element(source))
        self.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", element)
        chain = ActionChains(self.driver, duration=50).click_and_hold(element).pause(0.35)
        for _ in range(4):
            chain.move_by_offset(2, 2)
        return chain.pause(0.05)

    #- drop
    def drop(self, chain: ActionChains) -> None:
        """A page takes a drop only after it has seen the pointer rest and move on the spot."""
        chain.pause(0.1).move_by_offset(1, 0).pause(0.1).move_by_offset(-1, 0).release().pause(0.6).perform()

    #- enter
    def enter(self, selector: str, text: str) -> None:
        """Replaces what a field holds. Sliders, dates and colours take no typing."""
        field = self.find_element(selector)
        if field.get_attribute("type") in ("range", "color", "date", "time", "datetime-local", "month", "week"):
            self.execute_script(
                """const [field, value] = arguments;
                Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, value);
                for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, {bubbles: true}));""",
                field,
                text,
            )
        else:
            self.type(selector, text)

    #- close_tab needs known_tabs
    def close_tab(self) -> None:
        self.known_tabs()
        self.driver.close()
        self.switch_to_newest_tab()

    #- go_to_tab needs known_tabs
    def go_to_tab(self, number: int) -> None:
        WebDriverWait(self.driver, 10).until(lambda _: len(self.known_tabs()) >= number, f"no tab {number}")
        self.switch_to_tab(self.known_tabs()[number - 1])

    #- known_tabs
    def known_tabs(self) -> list[str]:
        """Every tab so far: one that closes keeps its number."""
        self.handles = list(dict.fromkeys([*getattr(self, "handles", []), *self.driver.window_handles]))
        return self.handles

    #- locate
    def locate(self, *steps: dict) -> str:
        """Waits until exactly one visible element matches, marks it, and returns a selector for the mark.

        Each step looks below what the one before found, or narrows it.
        """

        def only_match(_: object) -> object:
            found = self.execute_script(LOCATE, steps)
            return len(found) == 1 and found[0]

        element = WebDriverWait(self.driver, 10, 0.1).until(only_match, f"expected 1 visible match of {steps}")
        return self.execute_script(
            """const path = [];
            for (let e = arguments[0]; e; e = e.getRootNode().host) {
              e.dataset.located ??= arguments[1] + path.length;
              path.unshift('[data-located="' + e.dataset.located + '"]');
            }
            return path.join('::shadow ');""",
            element,
            uuid.uuid4().hex,
        )

    #- assert_no_match
    def assert_no_match(self, *steps: dict) -> None:
        self.wait_for_ready_state_complete()
        WebDriverWait(self.driver, 10, 0.1).until(
            lambda _: not self.execute_script(LOCATE, steps), f"expected no visible match of {steps}"
        )


#- like

def like(text: str) -> dict:
    """Matches a piece of a text, in any case. A plain string matches the whole text."""
    return {"like": text}


#- regex

def regex(source: str, flags: str) -> dict:
    """Matches as a JavaScript regular expression does."""
    return {"regex": source, "flags": flags}
