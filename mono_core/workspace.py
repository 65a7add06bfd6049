"""What a user works on: one network, one set of data, and the fits made from them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import uuid4

from mono_core.analysis.appraisal import Appraisal
from mono_core.data.labels import match_names
from mono_core.data.responses import Responses
from mono_core.learners.registry import LEARNERS
from mono_core.model import editing
from mono_core.model.network import Network

# The preset and seeds from which a link can make a model or data again; empty if there are none.
Recipe = dict[str, int | float | str]

_MOST_UNDO_STEPS = 50
_MOST_FITS = 40


@dataclass(frozen=True, eq=False)
class Model:
    """A network and its name. `origin` says where its tables came from."""

    network: Network
    title: str
    origin: str
    recipe: Recipe = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Dataset:
    """`truth` is the network that generated the responses, if one did."""

    responses: Responses
    title: str
    truth: Network | None = None
    notes: tuple[str, ...] = ()
    training_rows: int | None = None
    split_seed: int = 0
    identity: str = field(default_factory=lambda: uuid4().hex)
    recipe: Recipe = field(default_factory=dict)

    @property
    def key(self) -> str:
        """Equal exactly when the training rows are the same."""
        split = f"/{self.training_rows}/{self.split_seed}" if self.training_rows else ""
        return self.identity + split

    @cached_property
    def parts(self) -> tuple[Responses, Responses | None]:
        """The training rows, and the held-out rest."""
        if self.training_rows is None:
            return self.responses, None
        return self.responses.split(self.training_rows, self.split_seed)

    def truth_for(self, network: Network) -> Network | None:
        """The truth, if its tables can be compared with this network's."""
        return self.truth if self.truth and self.truth.skeleton == network.skeleton else None


@dataclass(frozen=True, eq=False)
class FitRecord:
    """A finished fit. `run` numbers the race that it was part of."""

    appraisal: Appraisal
    run: int
    data_key: str
    started_from: Network | None = None

    @property
    def network(self) -> Network:
        return self.appraisal.fit.network

    @property
    def learner(self) -> str:
        return self.appraisal.fit.settings.learner

    @property
    def label(self) -> str:
        return f"{LEARNERS[self.learner].title}, run {self.run}"


@dataclass(eq=False)
class Workspace:
    model: Model
    dataset: Dataset | None = None
    fits: list[FitRecord] = field(default_factory=list)
    history: list[tuple[Model, Dataset | None]] = field(default_factory=list)
    questions: dict[str, str] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        return self.model.network

    def change(self, model: Model | None = None, dataset: Dataset | None = None) -> None:
        """Replace the model, the data or both, in one step that can be undone."""
        self.history.append((self.model, self.dataset))
        self.model, self.dataset = model or self.model, dataset or self.dataset
        # Data can be large, so undo reaches back over one change of it and no further.
        while len(self.history) > _MOST_UNDO_STEPS or self._data_sets_held() > 2:
            del self.history[0]

    def edit(self, network: Network, origin: str | None = None) -> None:
        self.change(Model(network, self.model.title, origin or self.model.origin))

    def rename(self, old: str, new: str) -> None:
        """Rename a node, and with it its column in the data."""
        model = replace(self.model, network=editing.rename_node(self.network, old, new), recipe={})
        data = self.dataset
        if data and data.truth and old in data.truth and new not in data.truth:
            data = replace(data, truth=editing.rename_node(data.truth, old, new))
        if data and new not in data.responses.items:
            column = match_names([old], data.responses.items).get(old)
            items = tuple(new if k == column else n for k, n in enumerate(data.responses.items))
            data = replace(data, responses=replace(data.responses, items=items))
        self.change(model, data)

    def undo(self) -> None:
        self.model, self.dataset = self.history.pop()

    def add_fit(self, record: FitRecord) -> None:
        self.fits = [*self.fits, record][-_MOST_FITS:]

    def use_fit(self, record: FitRecord) -> None:
        self.edit(record.network, f"learned by {record.label}")

    def is_current(self, record: FitRecord) -> bool:
        same_data = self.dataset is not None and record.data_key == self.dataset.key
        return same_data and record.network.structure == self.network.structure

    @property
    def current_fits(self) -> list[FitRecord]:
        return [record for record in self.fits if self.is_current(record)]

    def _data_sets_held(self) -> int:
        held = [self.dataset, *(dataset for _, dataset in self.history)]
        return len({dataset.identity for dataset in held if dataset})
