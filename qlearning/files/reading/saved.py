"""Links, experiment files, saved web pages and problems that are already whole."""

import re

from qlearning.experiment.spec import Earlier, Experiment
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.reading.given import Given
from qlearning.files.reading.placing import adjusted
from qlearning.problems import Problem

_IN_PAGE = re.compile(r'<meta name="qlearning-experiment" content="([^"]*)')


def read(given: Given) -> Document | None:
    source = given.source
    if isinstance(source, str):
        source = documents.from_link(source) or _from_page(source) or documents.from_file(source)
    if isinstance(source, Problem):
        source = Experiment(source)
    if isinstance(source, Experiment):
        source = Document(source)
    if not isinstance(source, Document):
        return None
    experiment, options = source.experiment, given.options
    earlier = tuple(Earlier(adjusted(problem, options), until) for problem, until in experiment.earlier)
    return source._replace(experiment=Experiment(adjusted(experiment.problem, options), experiment.settings, earlier))


def _from_page(text: str) -> Document | None:
    carried = _IN_PAGE.search(text) if text[:100].lstrip().startswith("<") else None
    return documents.unpack(carried[1], documents.PACKED_BYTES) if carried else None
