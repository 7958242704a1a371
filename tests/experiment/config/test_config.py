from pathlib import Path

import pytest

from wrapfs import InputError, shipped
from wrapfs.experiment.config.load import find_config, load_config
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.records import stored_config

DATA = "datasets: [toy.arff]\n"
BASE = DATA + "methods: [wrap]\n"


def plan_of(text, name="c.yaml"):
    Path(name).write_text(text)
    return make_plans([load_config(Path(name))])[0]


def recipes_of(text):
    return [entrant.recipe for entrant in plan_of(text).entrants]


def with_method(entry):
    return f"{DATA}methods:\n  - {entry}\n"


@pytest.mark.parametrize(
    "text, message",
    [
        (BASE + "fold: 3", r"c.yaml, line 3 \(fold\): unknown key 'fold'; did you mean 'folds'"),
        (with_method("wrap-kernal"), "line 3.*unknown method.*did you mean 'wrap-kernel'"),
        (with_method("{method: wrap, param: {}}"), "line 3.*did you mean 'params'"),
        (with_method("{method: wrap, params: {lamda1: 1}}"), "did you mean 'lambda1'"),
        (with_method("{method: wrap, grid: {alpha: [0.5, 2]}}"), "'alpha' should be less.*not 2"),
        (with_method("{method: wrap, params: {alpha: [1]}}"), "'alpha' should be a valid number"),
        (with_method("{method: wrap, grid: {alpha: []}}"), "at least one value"),
        (with_method("{method: wrap, params: {tol: 1}, sweep: {tol: [2]}}"), "only one of"),
        (with_method("{method: wrap, scaling: max}"), "'standard' or 'auto', not 'max'"),
        (with_method('{method: wrap, name: "a\\e[0m"}'), "printable"),
        (with_method("{method: br, sweep: {gamma: [1, 2]}}"), "no effect while kernel is linear"),
        (with_method("{method: rakel-as-published, grid: {C: [1, 2]}}"), "no effect while base"),
        (with_method("{method: rakel-as-published, params: {n_models: 2}}"), "while disjoint"),
        (with_method("{method: wrap-auto, grid: {metric: [micro_f1]}}"), "use 'sweep'"),
        (BASE + "classifier: sklearn.svm.SVC", "line 3.*judges selected features"),
        (with_method("hifsot"), "line 3.*hifsot is for data with one class per row"),
        (
            "datasets: [glass, toy.arff]\nmethods: [fisher]",
            "none of the methods is for multi-label",
        ),
        ("datasets: [{name: glass, budgets: [10]}]\nmethods: [rfs]", "more than the 9 there are"),
        (BASE + "protocol: selektion", "line 3.*did you mean 'selection'"),
        (BASE + "protocol: selection", "line 3.*one class per row, and toy is multi-label"),
        (with_method("{estimator: mine.Mine}"), "name a class under 'class'"),
        (DATA + "methods: [wrap, wrap]", "two methods are called 'wrap'"),
        ("datasets: [emotion]\nmethods: [wrap]", "line 1.*did you mean 'emotions'"),
        ("datasets: [gone.arff]\nmethods: [wrap]", "gone.arff"),
        (DATA, "the key 'methods' is missing"),
        (BASE + "folds: 1", "line 3.*greater than or equal to 2, not 1"),
        (BASE + "folds: 50", "at least 100 rows, and there are 60"),
        (BASE + "repeats: 1000000", "the limit is 100,000"),
        (BASE + "seed: 1\nseed: 2", "line 4: the key 'seed' is already set on line 3"),
        (BASE + "extends: c.yaml", "circle"),
        (BASE + "extends: gone.yaml", "line 3.*no such file"),
        (DATA + "methods:\n\t- wrap", "line 3.*spaces, not tabs"),
        (BASE + "seed: !!python/object/apply:os.getpid []", "not valid YAML"),
        (BASE + "a: &a [*a]", "nested at most"),
        ("", "expected a config"),
    ],
)
def test_a_mistake_is_named(project, text, message):
    with pytest.raises(InputError, match=message):
        plan_of(text)


def test_extends_overrides_keys_and_keeps_paths_relative_to_their_own_file(project):
    Path("base.yaml").write_text(BASE + "folds: 3\nseed: 7\n")
    Path("sub").mkdir()
    config = stored_config(plan_of("extends: ../base.yaml\nfolds: 4\n", "sub/c.yaml"))
    assert (config.folds, config.seed) == (4, 7)
    assert config.datasets == [{"path": ["../toy.arff"]}]


def test_a_mistake_in_an_extended_file_names_that_file(project):
    Path("base.yaml").write_text("methods: [warp]\n")
    with pytest.raises(InputError, match=r"base\.yaml, line 1"):
        plan_of("extends: base.yaml\n" + DATA)


def test_inherited_methods_take_the_place_of_the_word(project):
    Path("a.yaml").write_text("methods: [{method: mlknn, params: {k: 3}}]\n")
    Path("b.yaml").write_text("extends: a.yaml\nmethods: [br, inherited]\n")
    Path("between.yaml").write_text("extends: b.yaml\nfolds: 3\n")
    recipes = recipes_of("extends: between.yaml\nmethods: [wrap, inherited, ridge]\n" + DATA)
    assert [recipe.name for recipe in recipes] == ["wrap", "br", "mlknn", "ridge"]
    assert recipes[2].params["k"] == 3


def test_methods_given_in_python_inherit_from_the_file():
    config = load_config(find_config("auto"), {"methods": ("inherited", "ridge")})
    assert [entry.method for entry in config.settings.methods] == ["wrap-auto", "ridge"]


def test_an_inherited_class_is_looked_for_beside_its_own_config(project):
    Path("base").mkdir()
    Path("base/inherited_model.py").write_text("from sklearn.linear_model import Ridge\n")
    Path("base/b.yaml").write_text("methods: [{class: inherited_model.Ridge}]\n")
    recipes = recipes_of("extends: base/b.yaml\nmethods: [wrap, inherited]\n" + DATA)
    assert [recipe.name for recipe in recipes] == ["wrap", "Ridge"]


@pytest.mark.parametrize(
    "base, own, message",
    [
        ("[br,\n  warp]", "[ridge, inherited]", r"base\.yaml, line 2.*warp"),
        ("[br,\n  {method: wrap, trace: 3}]", "[inherited]", r"base\.yaml, line 2.*trace"),
        ("[br, ecc]", "[inherited,\n  warp]", r"c\.yaml, line 3.*warp"),
        ("[br, ecc]", "[inherited,\n  br]", r"c\.yaml, line 3.*two methods are called 'br'"),
        ("[inherited]", "[inherited]", r"base\.yaml, line 1.*needs 'extends'"),
    ],
)
def test_a_mistake_among_inherited_methods_is_named_where_it_stands(project, base, own, message):
    Path("base.yaml").write_text(f"methods: {base}\n")
    with pytest.raises(InputError, match=message):
        plan_of(f"extends: base.yaml\nmethods: {own}\n" + DATA)


def test_a_shipped_protocol_can_be_extended_from_anywhere(project):
    assert recipes_of("extends: protocols/wrap.yaml\n" + DATA)[0].name == "wrap"


def test_numbers_are_read_as_typed(project):
    plan = plan_of(with_method("{method: wrap, params: {tol: 1e-3, max_rounds: 010}}"))
    assert plan.entrants[0].recipe.params == {"tol": 0.001, "max_rounds": 10}


@pytest.mark.parametrize(
    "settings, sizes",
    [
        ("params: {}", {"lambda1": 11, "lambda2": 11}),
        ("params: {lambda1: 3}", {"lambda2": 11}),
        ("grid: {lambda1: [1, 2]}", {"lambda1": 2, "lambda2": 11}),
        ("sweep: {lambda2: [1]}", {"lambda1": 11}),
        ("grid: {}", {}),
    ],
)
def test_what_a_config_sets_replaces_that_part_of_the_default_grid(project, settings, sizes):
    (recipe,) = recipes_of(with_method(f"{{method: wrap, {settings}}}"))
    assert {key: len(values) for key, values in recipe.grid.items()} == sizes


def test_a_sweep_makes_a_row_per_value(project):
    recipes = recipes_of(with_method("{method: wrap, sweep: {alpha: [0.5, 0.9]}}"))
    assert [r.name for r in recipes] == ["wrap[alpha=0.5]", "wrap[alpha=0.9]"]
    assert [r.build(0, {}).alpha for r in recipes] == [0.5, 0.9]


@pytest.mark.parametrize("path", sorted(shipped.CONFIGS.glob("*.yaml")), ids=lambda p: p.stem)
def test_every_shipped_config_is_valid(path):
    config = load_config(find_config(path.stem))
    assert all(resolve(entry) for entry in config.settings.methods)
