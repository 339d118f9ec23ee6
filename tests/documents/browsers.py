"""Chromium and Firefox behind one small interface, driven by Selenium."""

import base64
import os
import subprocess
from io import BytesIO

from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from tests.programs import need

DESKTOP, PHONE = (1280, 720), (360, 640)
KEEP_ERRORS = b"<script>errors = []; addEventListener('error', (event) => errors.push(event.message))</script>"


def chromium(downloads=""):
    options = webdriver.ChromeOptions()
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.binary_location = need("chromium")
    for flag in ("headless", "disable-gpu", "disable-background-networking", "disable-component-update"):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver")))


def firefox(downloads=""):
    options = webdriver.FirefoxOptions()
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.binary_location = need("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(need("geckodriver")))


class Page:
    """A file, open in a browser's window of this size."""

    def __init__(self, driver, file, content, address="", size=DESKTOP):
        self.driver, self.url = driver, file.as_uri()
        file.write_bytes(content.replace(b"<head>", b"<head>" + KEEP_ERRORS, 1))
        viewport = dict(zip(("width", "height"), size, strict=True))
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=viewport)
        driver.browsing_context.navigate(driver.current_window_handle, self.url + address, wait="complete")

    def ask(self, expression, *arguments):
        """The value of a JavaScript expression, once the page has drawn what it was doing."""
        script = f"requestAnimationFrame(() => setTimeout(() => [...arguments].at(-1)({expression})))"
        return self.driver.execute_async_script(script, *arguments)

    def trouble(self):
        """The errors that the page raised, and the other files that it asked for."""
        files = "performance.getEntriesByType('resource').map((file) => file.name)"
        return self.ask(f"[...(window.errors ?? []), ...{files}.filter((name) => !name.startsWith('data:'))]")

    def texts(self, selector):
        """The text of each such element that is not hidden."""
        shown = "(element) => element.checkVisibility({visibilityProperty: true})"
        return self.ask(
            f"[...document.querySelectorAll(arguments[0])].filter({shown}).map((e) => e.textContent)", selector
        )

    def in_view(self, selector):
        """The text of each such element that can be seen: in the window, and with nothing over its middle."""
        seen = """(element) => {
            const box = element.getBoundingClientRect();
            return element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
        return self.ask(
            f"[...document.querySelectorAll(arguments[0])].filter({seen}).map((e) => e.textContent)", selector
        )

    def box(self, selector):
        return self.ask("document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def colour_at(self, x, y):
        return Image.open(BytesIO(self.driver.get_screenshot_as_png())).convert("RGB").getpixel((int(x), int(y)))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def press(self, *keys, shift=False):
        actions = ActionChains(self.driver)
        if shift:
            actions.key_down(Keys.SHIFT)
        actions.send_keys(*keys).key_up(Keys.SHIFT).perform()

    def touch(self, first, *rest):
        """A finger put down at one point, drawn through the others, and lifted."""
        actions = ActionBuilder(self.driver, mouse=PointerInput("touch", "finger"), duration=0)
        actions.pointer_action.move_to_location(*first).pointer_down()
        for point in rest:
            actions.pointer_action.move_to_location(*point)
        actions.pointer_action.pointer_up()
        actions.perform()

    def printed(self):
        """The text that the page puts on paper."""
        paper = base64.b64decode(self.driver.print_page())
        return subprocess.run([need("pdftotext"), "-", "-"], input=paper, capture_output=True).stdout.decode()
