"""Every interface on generated tables of 50 to 50,000 rows, with 3 and with 100 inputs.

Usage: sizes.py [library | command | dashboard] ... [ROWSxINPUTS] ...
Three inputs matter, and the noise is 0.5.
"""

import asyncio
import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from browsing import (
    SCREENS,
    cancel_seconds,
    chromium,
    milliseconds,
    opens,
    seconds,
    sees,
    server,
    slowest_on_the_server,
    what_if_milliseconds,
)
from common import rmse, show, timed
from playwright.async_api import Page, expect

import swarmfit

Row = dict[str, object]


def generated(rows: int, inputs: int, seed: int = 7) -> pd.DataFrame:
    random = np.random.default_rng([seed, rows, inputs])
    x = random.uniform(0, 4, (rows, inputs))
    y = 10 + 6 * np.tanh(x[:, 0] - 2) + x[:, 1] * np.cos(x[:, 2]) + random.normal(0, 0.5, rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y).round(3)


def library(file: Path) -> Row:
    table, reading = timed(swarmfit.read_table, file)
    x, y = table.frame.drop(columns="y"), table.frame["y"]
    new, row = generated(1000, x.shape[1], seed=8), {"Read, s": reading}
    for kind in (swarmfit.PSOGPR, swarmfit.BSALSSVM):
        model, fitting = timed(kind().fit, x, y)
        predicted, predicting = timed(model.predict, new)
        row |= {f"{kind.__name__} fit, s": fitting, f"{kind.__name__} 1,000 rows, s": predicting}
        row[f"{kind.__name__} RMSE"] = rmse(new["y"].to_numpy(), predicted)
    return row


def command(file: Path) -> Row:
    model, new = file.with_suffix(".swarmfit"), file.with_name("new.csv")
    pd.read_csv(file, nrows=1000).to_csv(new, index=False)
    lines = {
        "fit, with a report": ["fit", file, "--save", model, "--report", file.with_suffix(".html")],
        "predict": ["predict", model, new, "--output", file.with_suffix(".xlsx")],
        "compare, 6 runs of 30": ["compare", file, "--optimizers", "pso,bsa", "--repeats", "3", "--budget", "30"],
    }

    def run(arguments: list[str | Path]) -> None:
        subprocess.run([Path(sys.executable).with_name("swarmfit"), *arguments], capture_output=True, check=True)

    return {f"{name}, s": timed(run, arguments)[1] for name, arguments in lines.items()}


async def visit(page: Page, file: Path) -> Row:
    await sees(page, "Predict")
    await page.wait_for_timeout(5000)
    uploading = page.locator(".st-key-upload input").set_input_files(file)
    row: Row = {"Upload, s": await seconds(uploading, sees(page, "Predict y"))}
    promise = re.search(r"takes about (\d+) (s|min)", await page.get_by_text("A run tunes").inner_text())
    assert promise is not None
    row["Estimate, s"] = int(promise[1]) * (60 if promise[2] == "min" else 1)
    await page.locator(".st-key-run button").click()
    row["Run, s"] = await seconds(page.get_by_text("Check the error bars").wait_for(timeout=600_000))
    await page.wait_for_timeout(3000)
    for _ in range(2):  # the first visit to a screen also loads its scripts into the browser
        switches = {screen: await milliseconds(page, opens(page, screen)) for screen in SCREENS}
    row["Switch, ms"] = slowest(switches)

    row["Server alone, ms"] = await slowest_on_the_server(page)

    changes = {}
    await opens(page, "Compare")
    await page.get_by_text("Predicted against actual").wait_for()
    changes["rows"] = await milliseconds(page, page.locator(".st-key-rows").get_by_text("Validation").click())
    await opens(page, "Uncertainty")
    await page.locator(".st-key-level").get_by_role("slider").focus()
    changes["level"] = await milliseconds(page, page.keyboard.press("ArrowLeft"))
    await opens(page, "Predict")
    changes["what-if"] = await what_if_milliseconds(page)
    await opens(page, "Data")
    await page.get_by_text("Split, codes, limits and errors").click()
    await page.locator("[class*=_test_share]").get_by_role("slider").focus()
    changes["split"] = await milliseconds(page, page.keyboard.press("ArrowRight"))
    row["Control, ms"] = slowest(changes)

    await page.locator(".st-key-run button").click()
    await expect(page.locator(".st-key-live_gpr")).to_be_visible()
    return row | {"Cancel, s": await cancel_seconds(page)}


def slowest(times: dict[str, tuple[int, int]]) -> str:
    name = max(times, key=times.__getitem__)
    return f"{times[name][0]} ({name}); drawn in {max(drawn for _, drawn in times.values())}"


def dashboard(file: Path) -> Row:
    async def once() -> Row:
        async with chromium() as browser:
            page = await browser.new_page(viewport={"width": 1440, "height": 1000})
            with server() as (address, _):
                await page.goto(address)
                return await visit(page, file)

    return asyncio.run(once())


def main(arguments: list[str]) -> None:
    parts = {part.__name__: part for part in (library, command, dashboard)}
    sizes = [tuple(map(int, word.split("x"))) for word in arguments if word not in parts]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for name in [word for word in arguments if word in parts] or parts:
            results = []
            for rows, inputs in sizes or itertools.product((50, 500, 5000, 50_000), (3, 100)):
                generated(rows, inputs).to_csv(file, index=False)
                results.append({"Rows": rows, "Inputs": inputs} | parts[name](file))
                print(results[-1], file=sys.stderr)
            show(results)


if __name__ == "__main__":
    main(sys.argv[1:])
