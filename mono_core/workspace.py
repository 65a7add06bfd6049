"""What a user works on: one network, one set of data, and the fits made from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from uuid import uuid4

from mono_core.analysis.appraisal import Appraisal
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

    def with_network(self, change: Callable[[Network], Network]) -> "FitRecord":
        appraisal = replace(
            self.appraisal, fit=replace(self.appraisal.fit, network=change(self.network))
        )
        start = self.started_from and change(self.started_from)
        return replace(self, appraisal=appraisal, started_from=start)


class _Before(NamedTuple):
    """What a change replaced. `fits` maps each reworded fit to what it was."""

    model: Model
    dataset: Dataset | None
    fits: dict[FitRecord, FitRecord]


@dataclass(eq=False)
class Workspace:
    model: Model
    dataset: Dataset | None = None
    fits: list[FitRecord] = field(default_factory=list)
    history: list[_Before] = field(default_factory=list)
    questions: dict[str, str] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        return self.model.network

    def change(self, model: Model | None = None, dataset: Dataset | None = None) -> None:
        """Replace the model, the data or both, in one step that can be undone."""
        self.history.append(_Before(self.model, self.dataset, {}))
        self.model, self.dataset = model or self.model, dataset or self.dataset
        # Data can be large, so undo reaches back over one change of it and no further.
        while len(self.history) > _MOST_UNDO_STEPS or self._data_sets_held() > 2:
            del self.history[0]

    def edit(self, network: Network, origin: str | None = None) -> None:
        self.change(Model(network, self.model.title, origin or self.model.origin))

    def relabel(self, name: str, new_name: str, states: Sequence[str]) -> None:
        """New words for a node and its states, in the network, the data and the fits alike."""
        node, data = self.network[name], self.dataset

        def reworded(network: Network) -> Network:
            if name not in network or network[name].states != node.states:
                return network
            return editing.rename_node(editing.set_states(network, name, states), name, new_name)

        model = replace(self.model, network=reworded(self.network), recipe={})
        if data and data.truth and (new_name == name or new_name not in data.truth):
            data = replace(data, truth=reworded(data.truth))
        if data:
            data = replace(data, responses=data.responses.relabelled(node, new_name, states))
        twins = {record: record.with_network(reworded) for record in self.current_fits}
        self.change(model, data)
        self.fits = [twins.get(record, record) for record in self.fits]
        self.history[-1].fits.update({new: old for old, new in twins.items()})

    def undo(self) -> None:
        if self.history:
            self.model, self.dataset, originals = self.history.pop()
            self.fits = [originals.get(record, record) for record in self.fits]

    @property
    def replaced_upload(self) -> Dataset | None:
        """The visitor's own responses, if the last change put others in their place."""
        before = self.history[-1].dataset if self.history else None
        own = before and not before.recipe and not before.truth
        return (
            before
            if own and before and self.dataset and before.identity != self.dataset.identity
            else None
        )

    def add_fit(self, record: FitRecord) -> None:
        self.fits = [*self.fits, record][-_MOST_FITS:]

    def use_fit(self, record: FitRecord) -> None:
        self.edit(record.network, f"learned by {record.label}")

    def is_current(self, record: FitRecord) -> bool:
        return self.holds(record.network, record.data_key)

    def holds(self, network: Network, data_key: str) -> bool:
        same_data = self.dataset is not None and data_key == self.dataset.key
        return same_data and network.structure == self.network.structure

    @property
    def current_fits(self) -> list[FitRecord]:
        return [record for record in self.fits if self.is_current(record)]

    def _data_sets_held(self) -> int:
        held = [self.dataset, *(before.dataset for before in self.history)]
        return len({dataset.identity for dataset in held if dataset})
