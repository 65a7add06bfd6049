"""monolab report"""

from pathlib import Path
from typing import Annotated

from typer import Option

from mono_core.analysis.agreement import informed_skills
from mono_core.analysis.students import assess_class
from mono_core.cli import console
from mono_core.cli.options import ModelFile, ResponsesFile, load_model
from mono_core.cli.reading import Reader, reads_responses
from mono_core.errors import InputError, located
from mono_core.formats.files import write_file
from mono_core.reports.class_report import MOST_PERSONAL_PAGES, class_report, class_workbook


@reads_responses
def report(
    reader: Reader,
    model: ModelFile,
    responses: ResponsesFile,
    out: Annotated[Path, Option(help="An .html page or an .xlsx workbook.")],
    people: Annotated[
        bool, Option("--people", help=f"A page each for the first {MOST_PERSONAL_PAGES}.")
    ] = False,
) -> None:
    """Write the class's results, the model and its checks as one file."""
    if out.suffix.lower() not in (".html", ".xlsx"):
        raise InputError(f"{out}: the name must end in .html or .xlsx.")
    console.require_writable(out, responses)
    network = load_model(model)
    answers = reader.responses(responses, network)
    with console.progress_bar("Writing"), located(str(responses)):
        informed_skills(network)
        result = assess_class(network, answers)
        as_page = out.suffix.lower() == ".html"
        content = (
            class_report(result, responses.stem, people) if as_page else class_workbook(result)
        )
    write_file(out, content)
