"""Find the data set, method and metric of each score, as the headings and the options state them.

A key column gives one of these for its row. A long table also has a column of values. In a wide
table, the headings above the scores give what no key column does.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from wrapfs.data import numerals
from wrapfs.data.formats.table.sheet import Sheet, read_delimited
from wrapfs.doubts import as_argument
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import CONVENTIONS
from wrapfs.results.quoted import headings
from wrapfs.results.quoted.cells import is_score, is_text, plain_text, read_cells
from wrapfs.results.run import PAIR

NAMES = [*PAIR, "metric"]


class Layout(NamedTuple):
    """What the user states about the files of scores."""

    rows: str | None = None
    columns: Mapping[str, str] = {}
    encoding: str | None = None


class ScoreTable:
    """A file's `cells` under their `headings`. `keys` gives the column that has each role."""

    def __init__(self, path: Path, layout: Layout) -> None:
        self.sheet, depth = _read_sheet(path, layout)
        self.cells = pd.DataFrame({name: self.sheet.column(name) for name in self.sheet.header})
        self.headings = self.cells.columns.to_series().map(plain_text)
        self.levels = [self.headings]
        self.left_out: list[str] = []
        if depth:
            self._take_headings(depth)
        self.keys: dict[str, str] = {}
        self._find_keys(layout.columns)
        self.is_wide = "value" not in self.keys
        sides = self.keys.keys() & PAIR
        has_one_side = self.is_wide and len(sides) < 2
        self.goes_by_corner = has_one_side and not layout.rows
        self.is_overruled = has_one_side and bool(layout.rows and sides - {layout.rows})
        if has_one_side:
            self._name_the_rows(layout.rows)

    def scores(self) -> pd.DataFrame:
        """Return a row per score. It lacks each of NAMES that the table does not give."""
        columns = self._score_columns() if self.is_wide else [self.keys["value"]]
        if not columns or self.headings[columns].str.fullmatch(r"(column \d+)?").any():
            raise self.error(f"expected columns of scores, each under a heading{self.advice()}")
        rows = self._named_rows()
        scores = read_cells(self.sheet, columns, rows.index).join(rows, on="row")
        if not self.is_wide:
            if "std" in self.keys:
                stds = read_cells(self.sheet, [self.keys["std"]], rows.index)["value"]
                scores["std"] = stds.fillna(scores["std"])
            return scores
        if (named := headings.budgets_in(self.sheet.path.stem)) and "".join(columns).isdecimal():
            scores["n_features"] = scores["column"].map(numerals.whole).astype("Int64")
            scores = scores.dropna(subset="value")
            unbudgeted = rows.index.difference(scores["row"])  # all-features has only a mean
            if "Mean" in self.sheet and len(unbudgeted):
                means = read_cells(self.sheet, ["Mean"], unbudgeted).join(rows, on="row")
                scores = pd.concat([scores, means], ignore_index=True)
            return scores.assign(**named)
        self.left_out += list(self.headings.drop([*columns, *self.keys.values()], errors="ignore"))
        return self._with_headings(scores)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.sheet.path}: {problem}")

    def advice(self) -> str:
        """Return the end of a refusal: a --columns that would give the other columns a role."""
        spare = self.headings.drop(list(self.keys.values()), errors="ignore")
        texts = [name for name in spare.index if is_text(self.cells[name])]
        lacking = [role for role in (*NAMES, "fold") if role not in self.keys]
        pairs = dict(zip(lacking, spare[texts], strict=False))
        if len(spare) == len(texts) + 1:
            pairs["value" if self.is_wide else "fold"] = spare.drop(texts).iloc[0]
        helps = len(pairs) > (0 if self.keys else 1)  # else --rows says as much
        option = as_argument(",".join(map("=".join, pairs.items())))
        return f". If that is what the columns hold, add --columns {option}" if helps else ""

    def find(self, heading: str) -> str | None:
        fits = self.headings.str.casefold() == plain_text(heading).casefold()
        return next(iter(self.headings.index[fits]), None)

    def _take_headings(self, depth: int) -> None:
        """Move the first rows from the cells to the headings. A merged cell spans its columns."""
        top = self.cells[:depth].map(plain_text).replace("", None)
        self.cells = self.cells[depth:]
        upper, lower = top.iloc[0].ffill().fillna(""), top.ffill().iloc[-1].fillna("")
        self.headings, self.levels = lower, [upper, lower]
        statistics = lower.str.casefold()
        if statistics.isin(
            ["mean", "value"]
        ).any():  # 'One-error' above 'mean' and 'std' is one heading
            self.headings = lower.mask(statistics.isin(["mean", "value"]), upper)
            self.levels = [self.headings]

    def _find_keys(self, stated: Mapping[str, str]) -> None:
        """Give each role the column that is stated, or has its name, or else has a synonym."""
        self.keys = {role: name for role in stated if (name := self.find(stated[role]))}
        for role in headings.ROLES:
            synonyms = self.headings.index[self.headings.map(headings.role_of) == role]
            for name in (self.find(role), *synonyms):
                if name and name not in self.keys.values():
                    self.keys.setdefault(role, name)
        mean = self.find("mean")  # beside other scores, it only sums them up
        if mean and (self.keys.keys() >= {*PAIR} or not self._score_columns()):
            self.keys.setdefault("value", mean)

    def _score_columns(self) -> list[str]:
        """Return a wide table's columns of scores. Whole numbers in the first column are names."""
        others = self.headings.drop(list(self.keys.values()), errors="ignore")
        return [
            name
            for name, heading in others.items()
            if not (headings.describes_others(heading, list(others)) or is_text(self.cells[name]))
            and not (name == self.cells.columns[0] and self.cells[name].str.isdigit().all())
        ]

    def _name_the_rows(self, role: str | None) -> None:
        """Give the column that names the rows this role, or refuse it if its heading has none."""
        names = [self.keys.pop(side) for side in PAIR if role and side in self.keys]
        taken = [*self.keys.values(), *self._score_columns()]
        names += [name for name in self.cells.columns[: len(self.keys) + 1] if name not in taken]
        if names and all(map(headings.is_metric, filter(None, self.cells[names[0]]))):
            self.keys.setdefault("metric", names.pop(0))
        if role and names:
            self.keys[role] = names[0]
        elif role and not self.keys:
            self.cells["row number"] = [f"row {n + 1}" for n in range(len(self.cells))]
            self.keys[role] = "row number"
        elif not self.keys or (names and not self.keys.keys() & PAIR):
            first = repr(self.cells[names[0]].iloc[0]) if names else "each row"
            raise self.error(
                f"no column is headed 'dataset' or 'method'. Add --rows dataset if {first} is a "
                f"data set, or --rows method if it is a method{self.advice()}"
            )

    def _named_rows(self) -> pd.DataFrame:
        """Return the keys of each row that holds scores."""
        roles = {self.keys[role]: role for role in self.keys if role not in ("value", "std")}
        rows = self.cells.filter([name for name in self.cells if name in roles])
        rows = rows.rename(columns=roles).map(plain_text)
        if len(roles) > 1 and (outer := rows.columns[0]) in NAMES:  # merged cells
            rows[outer] = rows[outer].replace("", None).ffill().fillna("")
        alone = self.cells[(self.cells != "").sum(axis=1) == 1]  # a metric above its block of rows
        titles = {row: plain_text("".join(cells)) for row, cells in alone.iterrows()}
        if sections := {row: name for row, name in titles.items() if headings.is_metric(name)}:
            rows["metric"] = pd.Series(sections).reindex(rows.index, method="ffill").fillna("")
            rows = rows.drop(list(sections))
        # A long table may well have a method called 'Mean', or a metric called 'rank'.
        tested = rows if self.is_wide else rows.filter(["dataset", "repeat", "fold"])
        is_summary = tested.map(headings.is_summary).to_numpy(bool)
        self.left_out += list(tested.to_numpy()[is_summary])
        return _checked(rows[~is_summary.any(axis=1)], self.sheet)

    def _with_headings(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Give each row of headings the role of metric if it names one, and else the role left."""
        if len(self.levels) > 1 and not pd.concat(self.levels).map(headings.is_metric).any():
            raise self.error("expected metrics in one of the two rows of headings")
        for level in self.levels:
            scores = headings.with_folds(scores.assign(name=scores["column"].map(level)), "name")
            names = scores.pop("name")
            free = [role for role in ("method", "dataset", "metric") if role not in scores]
            if all(map(is_score, set(names))):
                advice = "numbers of features belong in a column 'n_features', and folds in 'fold'"
                raise self.error(f"expected names above the scores, found {names[0]!r}; {advice}")
            if any(names) and not free:
                raise self.error(f"expected a column 'value' or 'mean'{self.advice()}")
            if any(names):
                of_metrics = "metric" in free and any(map(headings.is_metric, set(names)))
                scores["metric" if of_metrics else free[0]] = names
        return scores


def _read_sheet(path: Path, layout: Layout) -> tuple[Sheet, int]:
    """Return the sheet, and how many of its rows are headings: none if its header has them."""
    with suppress(InputError):  # a real fault comes again below
        sheet = read_delimited(path, encoding=layout.encoding, header=False)
        top = pd.DataFrame([sheet.column(name)[:3] for name in sheet.header]).replace("", None)
        repeats = any(top[row].dropna().duplicated().any() for row in top.columns[:2])
        spans = top[0].ffill().dropna().duplicated().any()
        if repeats and spans and 2 in top and not any(map(is_score, top[1].dropna())):
            has_third = pd.isna(top[2].iloc[-1]) and not any(map(is_score, top[2].dropna()))
            return sheet, 3 if has_third else 2  # pandas heads its index in a third row
    with suppress(InputError):  # these columns tell the header from a title
        return read_delimited(path, list(layout.columns.values()) or NAMES, layout.encoding), 0
    return read_delimited(path, encoding=layout.encoding), 0


def _checked(rows: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Refuse a key that is blank or invalid, and turn the counts into numbers."""
    for role in rows.columns.intersection(NAMES):
        for row in rows.index[rows[role] == ""]:
            raise sheet.error(row, f"expected a name for {role!r}, found nothing")
    rows = rows.assign(convention=rows["convention"].str.lower() if "convention" in rows else "")
    for row in rows.index[~rows["convention"].isin(["", *CONVENTIONS])]:
        raise sheet.error(row, unknown("convention", rows["convention"][row], CONVENTIONS))
    for role in ("repeat", "fold", "n_features"):
        cells = rows.get(role, pd.Series("", rows.index))
        rows[role] = pd.array([numerals.whole(cell) for cell in cells], "Int64")
        words = rows.index[rows[role].isna() & ~cells.map(numerals.is_missing).astype(bool)]
        if len(words) and role == "n_features":
            raise sheet.error(words[0], f"expected a whole number for {role!r}")
        if len(words):  # folds may have names
            rows[role] = pd.array(pd.factorize(cells)[0], "Int64")
    return rows
