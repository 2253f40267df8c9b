"""Links, experiment files and problems that are already whole."""

from qlearning.experiment.spec import Experiment
from qlearning.files import documents
from qlearning.files.documents import Document
from qlearning.files.reading.given import Given
from qlearning.files.reading.placing import adjusted
from qlearning.problems import Problem


def read(given: Given) -> Document | None:
    source = given.source
    if isinstance(source, str):
        source = documents.from_link(source) or documents.from_file(source)
    if isinstance(source, Problem):
        source = Experiment(source)
    if isinstance(source, Experiment):
        source = Document(source)
    if not isinstance(source, Document):
        return None
    problem = adjusted(source.experiment.problem, given.options)
    return source._replace(experiment=Experiment(problem, source.experiment.settings))
