"""Starting a real Chromium, and judging its pages with axe-core."""

import os
import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import sync_playwright

# Browsers trust localhost, which hides what breaks on a classroom's plain HTTP. This name leads to
# loopback without that trust. No other name resolves, so a page that needs the internet fails here.
INSECURE_HOST = "classroom.test"
RESOLVER_RULES = f"MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async () => {
    const ending = document.getAnimations().filter(a => a.effect.getComputedTiming().endTime < Infinity);
    await Promise.allSettled(ending.map(animation => animation.finished));
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(node => `${id}: ${node.html}\\n${node.failureSummary}`));
}"""


@contextmanager
def chromium():
    """The browser that HYBRIDMARKET_CHROMIUM names, or the one on PATH, or else Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    path = os.environ.get("HYBRIDMARKET_CHROMIUM") or next(found, None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[f"--host-resolver-rules={RESOLVER_RULES}", "--no-proxy-server"]
        )
        yield browser
        browser.close()


@cache
def axe_source():
    return AXE.read_text(encoding="utf-8")


def assert_accessible(page):
    """The page has no serious axe-core finding and does not scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(axe_source())
    findings = page.evaluate(SERIOUS_FINDINGS)
    assert not findings, f"{page.url}\n" + "\n\n".join(findings)
    overflow = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overflow <= 0, f"{page.url} is {overflow} px too wide"
