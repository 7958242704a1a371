"""Turn a config into tasks. Everything that can be wrong with the input is found here."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wrapfs.data import catalog
from wrapfs.data.dataset import Dataset
from wrapfs.data.target import KINDS
from wrapfs.errors import InputError
from wrapfs.experiment.budgets import DEFAULT_BUDGETS, feature_counts
from wrapfs.experiment.config.load import Config, relative_to
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.exchange.folds_file import read_splits
from wrapfs.experiment.exchange.imported import import_outcomes
from wrapfs.experiment.folds import (
    Split,
    check_splits,
    derive_seed,
    first_of,
    make_splits,
    own_split,
)
from wrapfs.experiment.loader import Loader, Skipped, kind_of
from wrapfs.experiment.methods.metrics import (
    AddedMetric,
    known_metric,
    resolve_metric,
    try_function,
)
from wrapfs.experiment.methods.placement import implied_protocols
from wrapfs.experiment.methods.recipe import Recipe, combinations
from wrapfs.experiment.methods.resolve import Entrant, resolve, resolve_classifier
from wrapfs.experiment.methods.sources import Imported
from wrapfs.experiment.select_on import check_select_on
from wrapfs.experiment.task import Outcome, Task
from wrapfs.experiment.tuning import check_groups
from wrapfs.protocols.base import Protocol
from wrapfs.protocols.registry import PROTOCOLS, code_of

MAX_TASKS = 100_000


@dataclass(frozen=True, eq=False)
class Plan:
    config: Config
    entrants: list[Entrant]
    classifier: Recipe | None
    metrics: list[AddedMetric]
    tune_by: AddedMetric | None
    datasets: list[Dataset | Skipped]  # one for each of the config's entries
    splits: dict[Dataset, list[Split]]
    tasks: list[Task]
    imported: dict[Task, Outcome] = field(default_factory=dict)  # the tasks that need no running
    select_on: dict[Dataset, Dataset] = field(default_factory=dict)

    @property
    def skipped(self) -> dict[str, str]:
        """The data sets that could not be had, and why."""
        return {data.name: data.cause for data in self.datasets if isinstance(data, Skipped)}

    def tuning_of(self, recipe: Recipe, protocol: Protocol) -> AddedMetric | None:
        """The config's `tune_by`, where it bears on a method."""
        searches = len(combinations(recipe.grid)) > 1
        return self.tune_by if self.tune_by and searches and self.tune_by.suits(protocol) else None

    def entries(self) -> Iterable[tuple[DatasetEntry, Dataset | Skipped]]:
        return zip(self.config.settings.datasets, self.datasets, strict=True)


def make_plans(
    configs: list[Config], skip_unavailable: bool = False, download: bool = True
) -> list[Plan]:
    """Without `download`, a set that would have to be downloaded is skipped."""
    loader = Loader(skip_unavailable, download)
    return [_plan(config, loader) for config in configs]


def folds_of(config: Config) -> dict[Dataset, list[Split]]:
    """The folds that a plan would have. The methods are not looked at, and need not exist yet."""
    datasets = _datasets(config, Loader(skip_unavailable=False, download=True))
    _check_size(config, _n_folds(config))
    splits = {}
    for position, data in enumerate(datasets):
        assert isinstance(data, Dataset)
        with config.blame("datasets", position):
            splits[data] = _splits(config, config.settings.datasets[position], data)
    return splits


def _datasets(config: Config, loader: Loader) -> list[Dataset | Skipped]:
    datasets: list[Dataset | Skipped] = []
    for position, entry in enumerate(config.settings.datasets):
        with config.blame("datasets", position):
            datasets.append(loader.load(config, entry))
            _require_distinct((data.name for data in datasets), "data sets")
    return datasets


def _select_on(
    config: Config, loader: Loader, datasets: list[Dataset | Skipped]
) -> dict[Dataset, Dataset]:
    """A data set is skipped, in `datasets`, if the one that it is ranked on cannot be had."""
    others = {}
    for position, (entry, data) in enumerate(zip(config.settings.datasets, datasets, strict=True)):
        other_entry = entry.entry_to_select_on()
        if other_entry is None or isinstance(data, Skipped):
            continue
        with config.blame("datasets", position, "select_on"):
            other = loader.load(config, other_entry)
            if isinstance(other, Skipped):
                datasets[position] = Skipped(data.name, other.cause, data.target.kind)
                continue
            check_select_on(data, other)
        others[data] = other
    return others


def _plan(config: Config, loader: Loader) -> Plan:
    datasets = _datasets(config, loader)
    select_on = _select_on(config, loader, datasets)
    entrants = _entrants(config, _protocols(config, datasets))
    _check_size(config, len(entrants) * _n_folds(config))
    classifier = _classifier(config, entrants)
    protocols = list(dict.fromkeys(entrant.protocol for entrant in entrants))
    metrics = _metrics(config, protocols, datasets)
    tune_by = _tune_by(config, metrics, protocols)
    plan = Plan(config, entrants, classifier, metrics, tune_by, datasets, {}, [], {}, select_on)
    for position, (entry, data) in enumerate(plan.entries()):
        if isinstance(data, Dataset):
            with config.blame("datasets", position):
                _add_tasks(plan, entry, data)
    _check_size(config, len(plan.tasks))
    _import_predictions(plan)
    return plan


def _protocols(config: Config, datasets: list[Dataset | Skipped]) -> list[Protocol]:
    """Those that the config's methods may run under."""
    if config.settings.protocol is None:
        kinds = {kind_of(data) for data in datasets}
        return implied_protocols(config.settings.methods, kinds)
    with config.blame("protocol"):
        protocol = code_of(config.settings.protocol)
        for data in datasets:
            if kind_of(data) != protocol.data_kind:
                raise InputError(
                    f"{protocol.name} is for {KINDS[protocol.data_kind]}, and {data.name} is "
                    f"{KINDS[kind_of(data)]}"
                )
    return [protocol]


def _entrants(config: Config, protocols: list[Protocol]) -> list[Entrant]:
    kinds = set() if config.settings.protocol else {each.data_kind for each in protocols}
    spare = [protocol for protocol in PROTOCOLS if protocol.data_kind in kinds]
    entrants: list[Entrant] = []
    for position, entry in enumerate(config.settings.methods):
        with config.blame("methods", position):
            entrants += resolve(entry, config.folder("methods", position), protocols, spare)
            _require_distinct((entrant.recipe.name for entrant in entrants), "methods")
    return entrants


def _n_folds(config: Config) -> int:
    """Of all the data sets, as far as is known before any file of splits is read."""
    settings = config.settings
    n_folds = settings.first_folds or settings.repeats * settings.folds
    return sum(1 if entry.own_split or entry.splits else n_folds for entry in settings.datasets)


def _check_size(config: Config, count: int) -> None:
    if count > MAX_TASKS:
        where = config.document.where(())
        raise InputError(f"{where}: makes {count:,} tasks; the limit is {MAX_TASKS:,}")


def _classifier(config: Config, entrants: list[Entrant]) -> Recipe | None:
    if config.settings.classifier is None:
        return None
    with config.blame("classifier"):
        if not any(entrant.protocol.selects_features for entrant in entrants):
            raise InputError(
                "'classifier' judges selected features, and no method here selects any; "
                "a classifier to compare goes under 'methods'"
            )
        return resolve_classifier(config.settings.classifier, config.folder("classifier"))


def _metrics(
    config: Config, protocols: list[Protocol], datasets: list[Dataset | Skipped]
) -> list[AddedMetric]:
    with config.blame("per_label"):
        if config.settings.per_label and not any(p.predicts_labels for p in protocols):
            raise InputError("'per_label' is for label sets, and no method here predicts any")
    labels = [data.y for data in datasets if isinstance(data, Dataset) and data.y.ndim == 2]
    metrics: list[AddedMetric] = []
    for position, entry in enumerate(config.settings.metrics or ()):
        with config.blame("metrics", position):
            added = resolve_metric(entry, config.folder("metrics"), protocols)
            metrics.append(added)
            _require_distinct((each.metric.name for each in metrics), "metrics")
            if added.recipe and labels:
                try_function(added.in_this_process(), labels[0])
    return metrics


def _tune_by(
    config: Config, metrics: list[AddedMetric], protocols: list[Protocol]
) -> AddedMetric | None:
    if config.settings.tune_by is None:
        return None
    with config.blame("tune_by"):
        return known_metric(config.settings.tune_by, metrics, protocols)


def _add_tasks(plan: Plan, entry: DatasetEntry, data: Dataset) -> None:
    settings = plan.config.settings
    entrants = [
        entrant for entrant in plan.entrants if entrant.protocol.data_kind == data.target.kind
    ]
    if not entrants:
        problem = f"none of the methods is for {KINDS[data.target.kind]}"
        raise InputError(problem + _selectors_elsewhere(plan, data))
    selects = any(entrant.protocol.selects_features for entrant in entrants)
    for key in ("budgets", "select_on"):
        if getattr(entry, key) and not selects:
            problem = f"{key!r} is for feature selection, and no method selects from this data"
            raise InputError(problem + _selectors_elsewhere(plan, data))
    plan.splits[data] = first_of(_splits(plan.config, entry, data), settings.first_folds)
    for recipe, protocol in entrants:
        budgets = _budgets(entry, data, recipe) if protocol.selects_features else ()
        classifier = plan.classifier if protocol.selects_features else None
        select_on = plan.select_on.get(data) if protocol.selects_features else None
        tune_by = plan.tuning_of(recipe, protocol)
        if data.groups is not None and len(combinations(recipe.grid)) > 1:
            check_groups(recipe.name, data.groups, plan.splits[data])
        for split in plan.splits[data]:
            seed = derive_seed(settings.seed, split.repeat, split.fold)
            task = Task(
                protocol, data, recipe, split, seed, budgets, classifier, tune_by, select_on
            )
            plan.tasks.append(task)


def _selectors_elsewhere(plan: Plan, data: Dataset) -> str:
    """Advice, where selectors that might be meant for this data went to the other kind."""
    protocols = [p for p in PROTOCOLS if p.selects_features and p.data_kind == data.target.kind]
    if not any(entrant.protocol.selects_features for entrant in plan.entrants):
        return ""
    return (
        ". A method runs on one kind of data in a config: to select from this set too, give it a "
        f"config of its own, with 'protocol: {protocols[0].name}'"
    )


def _import_predictions(plan: Plan) -> None:
    entries = plan.config.settings.methods
    positions = [position for position, entry in enumerate(entries) if entry.predictions]
    sources = [e.recipe.source for e in plan.entrants if isinstance(e.recipe.source, Imported)]
    for position, source in zip(positions, sources, strict=True):
        tasks = [task for task in plan.tasks if task.recipe.source is source]
        with plan.config.blame("methods", position):
            if plan.config.settings.first_folds:
                raise InputError("'predictions' are read for every fold, so remove 'first_folds'")
            plan.imported.update(import_outcomes(source, tasks))


def _splits(config: Config, entry: DatasetEntry, data: Dataset) -> list[Split]:
    settings = config.settings
    if entry.own_split:
        splits = own_split(len(data.y), data.n_train)
    elif entry.splits is not None:
        splits = read_splits(relative_to(config.folder("datasets"), entry.splits), len(data.y))
    else:
        splits = make_splits(
            data.y, settings.folds, settings.repeats, settings.seed, settings.stratify, data.groups
        )
    check_splits(splits, data.groups)
    return splits


def _budgets(entry: DatasetEntry, data: Dataset, recipe: Recipe) -> tuple[int, ...]:
    n_features = data.X.shape[1]
    known = catalog.entries()[data.name].budgets if entry.in_catalog else ()
    budgets = feature_counts(entry.budgets or known or DEFAULT_BUDGETS, n_features)
    if max(budgets) > n_features:
        raise InputError(
            f"a budget of {max(budgets)} features is more than the {n_features} there are"
        )
    if recipe.source.built_in and recipe.source.built_in.keeps_all:
        return (n_features,)
    return budgets


def _require_distinct(names: Iterable[str], kind: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"two {kind} are called {name!r}; give one another 'name'")
        seen.add(name)
