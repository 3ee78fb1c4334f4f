"""The report as one page, with no scripts and nothing fetched."""

from functools import partial
from typing import Any

from heartbeat.core.clock import WEEKDAYS
from heartbeat.insight.report_text import headline, major_label, rate, reason_label
from heartbeat.language.phrases import table


def as_page(report: dict[str, Any], language: str) -> str:
    import jinja2  # It would slow down every command of this panel.

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template("report.html").render(
        report=report,
        language=language,
        say=table(language, "report"),
        weekdays=WEEKDAYS[language],
        headline=headline(report, language),
        major_label=partial(major_label, language),
        reason_label=partial(reason_label, language),
        rate=rate,
    )
