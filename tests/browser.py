"""Headless Chromium, as installed: nothing is downloaded, and it opens only files."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By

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

    def open(self, path, address="", *, width=1200, scheme="light"):
        self.driver.get("about:blank")
        self.resize(width, 900)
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
        self.driver.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")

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
