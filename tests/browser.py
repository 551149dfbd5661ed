"""Headless Chromium, as installed: nothing is downloaded, and it opens only files."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
]


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = CHROMIUM
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in [*FLAGS, *["--no-sandbox"] * is_root]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
        self.run = self.driver.execute_script

    def open(self, path, address="", *, width=1200, height=900, scheme="light"):
        self.driver.get("about:blank")
        self.resize(width, height)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
        self.complaints()
        self.driver.get(path.as_uri() + address)

    def resize(self, width, height):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def click(self, selector):
        """Click, and wait until the page has dealt with any change of address."""
        self.find(selector).click()
        self.settle()

    def settle(self):
        script = (
            "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0])))"
        )
        self.driver.execute_async_script(script)

    def back(self):
        self.driver.back()
        self.settle()

    def reload(self):
        assert self.complaints() == []
        self.driver.refresh()
        self.settle()

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def boxes(self, selector):
        """Where each element that is shown lies in the window."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter(e => e.checkVisibility({visibilityProperty: true}))
            .map(e => e.getBoundingClientRect().toJSON()).filter(box => box.width)"""
        return self.run(script, selector)

    def shows_whole(self, selector):
        """Whether there are such elements, and all lie within the window."""
        width, height = self.run("return [innerWidth, innerHeight]")
        boxes = self.boxes(selector)
        return bool(boxes) and all(
            min(box["left"], box["top"], width - box["right"], height - box["bottom"]) > -1
            for box in boxes
        )

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return [text.strip() for text in self.run(script, selector)]

    def complaints(self):
        """Console messages, and requests for anything but the page, since the last call."""
        events = [json.loads(e["message"])["message"] for e in self.driver.get_log("performance")]
        requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        fetched = [each["request"]["url"] for each in requests]
        pages = [url for url in fetched if url.startswith("file:") and url.endswith(".html")]
        others = [url for url in fetched if url not in pages[:1] and url != "data:,"]
        return others + [entry["message"] for entry in self.driver.get_log("browser")]
