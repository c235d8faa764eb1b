"""The page in headless Chromium, which is given no network and none of the machine's fonts."""

import os
import re
from pathlib import Path

import matplotlib
import pytest
from scipy import stats

import symdecide as sd

playwright = pytest.importorskip("playwright.sync_api")


@pytest.fixture(scope="module")
def browser(program_path, tmp_path_factory):
    fonts = tmp_path_factory.mktemp("fonts")
    latin_only = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "cmr10.ttf"
    (fonts / "a.ttf").write_bytes(latin_only.read_bytes())
    settings = f"<fontconfig><dir>{fonts}</dir><cachedir>{fonts}</cachedir></fontconfig>"
    (fonts / "fonts.conf").write_text(settings)
    environment = os.environ | {"FONTCONFIG_FILE": str(fonts / "fonts.conf")}
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program_path("chromium"), env=environment)
        yield browser
        browser.close()


@pytest.fixture
def opened(browser, tmp_path):
    context, faults = browser.new_context(offline=True), []

    def open_page(source, width=900, **options):
        sd.write(source, tmp_path / "a.html", **options)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 700})
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))
        page.goto((tmp_path / "a.html").as_uri())
        page.evaluate("document.fonts.ready")
        return page

    yield open_page
    context.close()
    assert faults == []


def state(slider):
    """The thresholds, the rates, the point on the ROC and the hatched strips of the line."""
    numbers = re.findall(r"-?[\d.]+", slider.locator(".condition").inner_text().replace("−", "-"))
    point = slider.locator(".point")
    return (
        [float(number) for number in numbers],
        [float(rate) for rate in slider.locator(".rates output").all_inner_texts()],
        [float(point.get_attribute("cx")) / 180, 1 - float(point.get_attribute("cy")) / 180],
        [path.get_attribute("d") for path in slider.locator(".wrong").all()],
    )


def place_on_axis(slider, pixels):
    ticks = slider.locator(".densities text").all()[:2]
    (x0, v0), (x1, v1) = (
        (float(tick.get_attribute("x")), float(tick.text_content().replace("−", "-")))
        for tick in ticks
    )
    return v0 + (float(pixels) - x0) * (v1 - v0) / (x1 - x0)


def test_the_slider_moves_the_shading_the_point_and_the_rates_together(opened):
    solution = sd.solve(sd.Problem("N(60, 64)", "N(75, 64)", priors=[0.7, 0.3]))
    slider = opened(solution).locator(".slider")
    first, cuts = state(slider), []
    assert first[0] == [71.12] and first[1][0] == 0.08236
    for _ in range(3):
        slider.locator("input").press("PageDown")
        (cut,), rates, point, (alarms, misses) = state(slider)
        p_fa, p_md = stats.norm.sf(cut, 60, 8), stats.norm.cdf(cut, 75, 8)
        assert rates == pytest.approx([p_fa, p_md, 1 - p_md, 0.7 * p_fa + 0.3 * p_md], rel=0.005)
        assert point == pytest.approx([p_fa, 1 - p_md], abs=0.002)
        edge = re.fullmatch(r"M([\d.]+),0H340.*", alarms)[1]
        assert misses.startswith(f"M0,0H{edge}V")
        assert place_on_axis(slider, edge) == pytest.approx(cut, abs=0.1)
        cuts.append(cut)
    assert 71 > cuts[0] > cuts[1] > cuts[2]
    slider.get_by_text("Reset").click()
    assert state(slider) == first


def test_each_slider_of_a_key_is_its_own_and_two_thresholds_move_apart(opened):
    pairs = ("N(0, 1)", "N(0, 4)"), ("N(1, 4)", "N(0, 1)")
    page = opened([sd.solve(sd.Problem(*pair)) for pair in pairs], key=True, steps="results")
    wider, narrower = page.locator(".slider").all()
    before = state(wider)
    narrower.locator("input").press("PageUp")
    (low, high), rates, _, (alarms, misses) = state(narrower)
    assert rates[0] == pytest.approx(
        stats.norm.cdf(high, 1, 2) - stats.norm.cdf(low, 1, 2), rel=0.005
    )
    assert (alarms.count("M"), misses.count("M")) == (1, 2)
    assert state(wider) == before
    wider.locator("input").press("PageUp")
    (_, high), rates, _, (alarms, _) = state(wider)
    assert rates[0] == pytest.approx(2 * stats.norm.sf(high), rel=0.01) and alarms.count("M") == 2


def test_the_slider_of_a_count_stops_at_each_value(opened):
    slider = opened(sd.solve(sd.Problem("Poisson(3)", "Poisson(8)", alpha=0.05))).locator(".slider")
    assert state(slider)[0] == [6]  # the nearest test that does not randomise
    for cut in (5, 4):
        slider.locator("input").press("ArrowLeft")
        shown, rates, point, (alarms, _) = state(slider)
        p_fa, p_d = stats.poisson.sf(cut, [3, 8])
        assert shown == [cut] and rates[:3] == pytest.approx([p_fa, 1 - p_d, p_d], rel=1e-3)
        assert point == pytest.approx([p_fa, p_d], abs=0.002)
        edge = re.fullmatch(r"M([\d.]+),0H340.*", alarms)[1]
        assert place_on_axis(slider, edge) == pytest.approx(cut + 0.5, abs=0.05)


def test_the_page_fits_a_phone_and_brings_every_glyph_of_its_mathematics(opened, root):
    names = ("energy-detector", "general-pair", "three-class-costs")
    solutions = [sd.solve(sd.load(root / "derivations" / f"{name}.toml")) for name in names]
    page = opened(solutions, 360, key=True, tail="Phi", labels="y", figures="none")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    signs = page.evaluate("""() => {
        const seen = new Set();
        for (const leaf of document.querySelectorAll("mi, mo, mn"))
            if (seen.size < seen.add(leaf.textContent).size) leaf.classList.add("new");
        return [...seen].join("");
    }""")
    assert set("μσγΦ∫∑⟺") <= set(signs)
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable"), tools.send("CSS.enable")
    top = tools.send("DOM.getDocument")["root"]["nodeId"]
    for node in tools.send("DOM.querySelectorAll", {"nodeId": top, "selector": ".new"})["nodeIds"]:
        fonts = tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        assert all(font["isCustomFont"] for font in fonts), tools.send(
            "DOM.getOuterHTML", {"nodeId": node}
        )
    fraction = page.locator("mfrac").first.locator("> *")
    above, below = (part.bounding_box() for part in fraction.all())
    assert above["y"] + above["height"] <= below["y"]


def test_names_cannot_become_markup(opened):
    names = ["</script><img src=x onerror=alert(1)>", "<!-- &amp;"]
    problem = sd.Problem("N(0, 1)", "N(2, 1)", names=names, title="</title><h1>")
    page = opened(sd.solve(problem), labels="names")
    assert page.title() == page.locator("h1").inner_text() == "</title><h1>"
    assert page.locator("img").count() == 1
    assert all(name in page.locator(".slider").inner_text() for name in names)


def test_the_slider_tells_close_thresholds_apart(opened):
    page = opened(sd.solve(sd.Problem("N(0, 1)", "N(3, 1e-16)")), steps="results")
    low, high = map(float, page.locator(".condition").inner_text()[3:].split(" < x < "))
    assert 3 - 1e-6 < low < 3 < high < 3 + 1e-6
