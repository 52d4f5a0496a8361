"""The Booster that callbacks see while a model trains."""

import functools
import inspect
import json
from collections.abc import Callable
from typing import Any

import xgboost
from xgboost.core import require_keyword_args

from reproboost._data.matrices import require_groups_for_stock, values_of
from reproboost._data.model_file import MANIFEST_ATTRIBUTE
from reproboost._native.libxgboost import booster_of
from reproboost._native.params import Params, main_name, pairs_of
from reproboost._native.stock_limits import XGBOOST_VERSION, require_storable
from reproboost._native.trainer import Trainer
from reproboost._native.workers import unshared
from reproboost._train.booster_config import placement_params, remember_params
from reproboost._train.increments import Increments

_WRITTEN = ("best_iteration", "best_score", "reproboost_early_stopping", MANIFEST_ATTRIBUTE)


def _while_training(method: Callable[..., Any]) -> Any:
    """It gets XGBoost's arguments by name, and returns NotImplemented to leave the call to it."""
    stocks = getattr(xgboost.Booster, method.__name__)

    @functools.wraps(stocks)
    def call(self: "LiveBooster", **given: Any) -> Any:
        answer = NotImplemented if self._trainer is None else method(self, **given)
        return stocks(self, **given) if answer is NotImplemented else answer

    call.__signature__ = inspect.signature(stocks)  # type: ignore[attr-defined]
    return require_keyword_args(False)(call)


def _column_info(name: str) -> Any:
    def put(self: "LiveBooster", texts: Any) -> None:
        if self._trainer is None:
            setattr(self.current(), name, texts)
        elif texts != getattr(self, name):
            raise ValueError(f"{name} cannot change during a training; set it on the data")

    return property(lambda self: getattr(self._without_trees(), name), put)


def _refused_while_training(name: str) -> Any:
    def call(self: "LiveBooster", *arguments: Any, **keywords: Any) -> Any:
        if self._trainer is not None:
            raise ValueError(f"a callback cannot call {name} on the model before training ends")
        return getattr(self.current(), name)(*arguments, **keywords)

    return call


def _ensemble_in(config: dict[str, Any]) -> Any:
    return config.get("gbtree", config)["gbtree_model_param"]


def _forget_early_stopping(booster: xgboost.Booster) -> None:
    """A callback has overruled it, so the manifest must not vouch for its result."""
    manifest = json.loads(booster.attr(MANIFEST_ATTRIBUTE) or "{}")
    if manifest.pop("early_stopping", None):
        text = json.dumps(manifest, separators=(",", ":"), ensure_ascii=False)
        booster.set_attr(**{MANIFEST_ATTRIBUTE: text})


class LiveBooster(xgboost.Booster):
    """Loads the whole model into XGBoost only when its handle is used, which is slow.

    What callbacks commonly ask for in each round is answered without it.
    """

    def __init__(
        self, trainer: Trainer, params: Params, evals: object, evaluate: Callable[[], str]
    ) -> None:
        self._trainer: Trainer | None = trainer
        self._params, self._evals, self._evaluate = params, evals, evaluate
        self._attributes: dict[str, Any] = {}  # Those that callbacks set. None deletes one.
        self._changes: dict[str, Any] = {}  # Of parameters, by callbacks.
        # Refuses, before any round, an XGBoost that would misread the model.
        self._loaded: xgboost.Booster | None = self._load(checked=True)
        self._inherited = tuple(self._loaded.attributes())
        self._treeless: xgboost.Booster | None = None
        self._increments: Increments | None = None
        learner = json.loads(unshared(self._loaded.save_config)())["learner"]
        shape = learner["learner_model_param"]
        self._outputs = max(int(shape["num_class"]), int(shape["num_target"]))
        self._trees = int(_ensemble_in(learner["gradient_booster"])["num_trees"])
        self._read_params()

    def current(self) -> xgboost.Booster:
        """As a plain Booster."""
        if self._loaded is None:
            self._loaded = self._load(checked=False)
        return self._loaded

    def note_new_round(self) -> None:
        self._loaded = None
        groups = 1 if "multi_strategy" in self._model_params else self._outputs
        self._trees += groups * int(self._model_params["num_parallel_tree"])
        if self._model_params.get("lambdarank_unbiased") == "1":
            self._treeless = None  # Its configuration holds the biases of positions.

    def note_early_stopping(self) -> None:
        """It has written to the model. A new best round replaces one that a callback has set."""
        self._loaded = None
        trainer = self._trainer
        if trainer is not None and trainer.attribute("best_iteration") == str(trainer.rounds - 1):
            for name in ("best_iteration", "best_score"):
                self._attributes.pop(name, None)

    def finish(self) -> xgboost.Booster:
        """A plain Booster, after the check that XGBoost reads it rightly."""
        self._loaded = None
        whole = self._loaded = self._load(checked=True)
        vars(whole).update({name: own for name, own in vars(self).items() if name[0] != "_"})
        self.detach()
        return whole

    def detach(self) -> None:
        """Before the trainer is freed, as a callback may keep this booster."""
        self._trainer = self._treeless = self._increments = None

    @property
    def handle(self) -> Any:  # type: ignore[override]
        return self.current().handle

    feature_names, feature_types = _column_info("feature_names"), _column_info("feature_types")

    # These would change XGBoost's copy, which the next round replaces.
    boost, update = _refused_while_training("boost"), _refused_while_training("update")
    load_config = _refused_while_training("load_config")
    load_model = _refused_while_training("load_model")

    def num_features(self) -> int:
        return self._without_trees().num_features()

    def get_categories(self, export_to_arrow: bool = False) -> Any:
        return self._without_trees().get_categories(export_to_arrow)

    @_while_training
    def num_boosted_rounds(self) -> int:
        return self._training().rounds

    @_while_training
    def save_config(self) -> str:
        config = json.loads(self._without_trees().save_config())
        _ensemble_in(config["learner"]["gradient_booster"])["num_trees"] = str(self._trees)
        return json.dumps(config, separators=(",", ":"), ensure_ascii=False)

    @_while_training
    def attr(self, key: str) -> str | None:
        own = self._attributes
        value = own[key] if key in own else self._training().attribute(key)
        return None if value is None else str(value)

    @_while_training
    def attributes(self) -> dict[str, str]:
        names = sorted({*self._inherited, *_WRITTEN, *self._attributes})
        return {name: text for name in names if (text := self.attr(name)) is not None}

    def set_attr(self, **kwargs: Any) -> None:
        self._attributes |= kwargs
        if self._loaded is not None:
            self._loaded.set_attr(**kwargs)

    @_while_training
    def set_param(self, params: Any, value: Any = None) -> None:
        pairs = pairs_of({params: value} if isinstance(params, str) else params)
        self._training().set_params(pairs)
        self._changes |= {main_name(name): own for name, own in pairs}
        self._loaded = self._treeless = None
        self._read_params()

    @_while_training
    def eval_set(
        self, evals: Any, iteration: int = 0, feval: Any = None, output_margin: bool = True
    ) -> Any:
        if evals is self._evals:
            return f"[{iteration}]{self._evaluate()}"
        if not self._only_grows() or not all(isinstance(m, xgboost.DMatrix) for m, _ in evals):
            return NotImplemented
        for matrix, _ in evals:
            require_groups_for_stock(matrix)
        plain = [(values_of(matrix), name) for matrix, name in evals]
        # Beforehand, as it is to see each matrix with its own base margins.
        found = [feval(self.predict(m, output_margin=output_margin), m) for m, _ in evals if feval]
        with self._growth().at_margins(*(matrix for matrix, _ in plain)):
            replay = (lambda *_: found.pop(0)) if feval else None
            return self._without_trees().eval_set(plain, iteration, replay)

    @_while_training
    def predict(self, data: Any, iteration_range: Any = (0, 0), **options: Any) -> Any:
        if not isinstance(data, xgboost.DMatrix):
            return NotImplemented
        data = values_of(data)
        if any(map(options.get, ("pred_contribs", "pred_interactions"))):
            return NotImplemented
        if (part := self._part(iteration_range)) is not None:
            return part.predict(data, **options)
        if not (self._is_whole(iteration_range) and self._only_grows()):
            return NotImplemented
        if options.get("pred_leaf"):
            rounds, forest = self.num_boosted_rounds(), int(self._model_params["num_parallel_tree"])
            # These have other shapes, as do vector leaves.
            if rounds < 2 or data.num_row() == 0 or self._trees != rounds * self._outputs * forest:
                return NotImplemented
            leaves = self._growth().leaves(data, **options)
            return leaves if options.get("strict_shape") else leaves.reshape(len(leaves), -1)
        with self._growth().at_margins(data):
            return self._without_trees().predict(data, **options)

    @_while_training
    def inplace_predict(
        self, data: Any, iteration_range: Any = (0, 0), base_margin: Any = None, **options: Any
    ) -> Any:
        if (part := self._part(iteration_range)) is not None:
            return part.inplace_predict(data, base_margin=base_margin, **options)
        if not (self._is_whole(iteration_range) and self._only_grows()):
            return NotImplemented
        reading = {
            name: options[name] for name in options.keys() & {"missing", "validate_features"}
        }
        margins = self._growth().margins_in_place(data, base_margin, **reading)
        return self._without_trees().inplace_predict(data, base_margin=margins, **options)

    @_while_training
    def get_score(self, fmap: Any = "", importance_type: str = "weight") -> Any:
        scores = None if fmap else self._growth().score(importance_type)
        if scores is None:
            return NotImplemented
        places = {name: place for place, name in enumerate(self.feature_names or ())}
        return dict(sorted(scores.items(), key=lambda s: places[s[0]] if places else int(s[0][1:])))

    @_while_training
    def get_dump(self, fmap: Any = "", with_stats: bool = False, dump_format: str = "text") -> Any:
        if fmap:
            return NotImplemented
        return self._growth().dump(with_stats=with_stats, dump_format=dump_format)

    def __getitem__(self, val: Any) -> xgboost.Booster:
        rounds = (val, val + 1) if isinstance(val, int) else None
        if isinstance(val, slice) and val.step is None:
            rounds = val.start, val.stop
        part = self._part(rounds) if rounds and self._trainer is not None else None
        if part is None:
            return super().__getitem__(val)
        self._configure(part)
        return part

    def __getstate__(self) -> dict[str, Any]:
        return self.current().__getstate__()

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        # Unpickles as a plain Booster, with nothing of ours installed.
        return object.__new__, (xgboost.Booster,), self.__getstate__()

    def __del__(self) -> None:
        """The handle belongs to the loaded Booster."""

    def _training(self) -> Trainer:
        if self._trainer is None:
            raise ValueError("the training that made this booster has failed")
        return self._trainer

    @unshared
    def _load(self, *, checked: bool) -> xgboost.Booster:
        trainer = self._training()
        loaded = trainer.booster() if checked else booster_of(trainer.save_model())
        self._configure(loaded)
        return loaded

    @unshared
    def _configure(self, booster: xgboost.Booster) -> None:
        booster.set_attr(**self._attributes)
        remember_params(booster, self._training().model_params(), self._params)
        if any(self.attr(name) != self._training().attribute(name) for name in _WRITTEN[:2]):
            _forget_early_stopping(booster)

    @unshared
    def _load_rounds(self, first: int, end: int) -> xgboost.Booster:
        loaded = booster_of(self._training().save_rounds(first, end))
        loaded.set_param(placement_params(self._params))
        loaded.num_features()  # Makes it configure itself here, and not on its first use.
        return loaded

    def _without_trees(self) -> xgboost.Booster:
        if self._trainer is None:
            return self.current()
        if self._treeless is None:
            self._treeless = self._load_rounds(0, 0)
            self._configure(self._treeless)
        return self._treeless

    def _growth(self) -> Increments:
        if self._increments is None:
            self._increments = Increments(self._load_rounds, self.num_boosted_rounds)
        return self._increments

    def _read_params(self) -> None:
        trainer = self._training()
        self._model_params = trainer.model_params()
        has_categories = "c" in (trainer.table.features.types or ())
        require_storable(self._model_params, self._outputs, has_categories=has_categories)

    def _only_grows(self) -> bool:
        """DART changes the weights of earlier trees."""
        return "rate_drop" not in self._model_params

    def _is_whole(self, rounds: Any) -> bool:
        return tuple(rounds) in ((0, 0), (0, self.num_boosted_rounds()))

    def _part(self, rounds: Any) -> xgboost.Booster | None:
        """Just those rounds, if they are a stretch that leaves out the first."""
        first, end = rounds
        if not (isinstance(first, int) and isinstance(end, int)):
            return None
        return self._load_rounds(first, end) if 0 < first < end <= self._training().rounds else None


def changed_params(booster: LiveBooster) -> dict[str, Any]:
    """The last value that a callback has given each."""
    return booster._changes


@unshared
def with_categories_of(whole: xgboost.Booster, part: xgboost.Booster) -> xgboost.Booster:
    """XGBoost before 3.4 drops the categories from a slice, such as the one that save_best takes.

    It would then read a frame's own codes as the model's.
    """
    if (
        XGBOOST_VERSION >= (3, 4)
        or whole.get_categories().empty()
        or not part.get_categories().empty()
    ):
        return part
    source, document = (json.loads(booster.save_raw("json")) for booster in (whole, part))
    boosters = [own["learner"]["gradient_booster"] for own in (source, document)]
    ensembles = [own.get("gbtree", own)["model"] for own in boosters]
    ensembles[1]["cats"] = ensembles[0]["cats"]
    part.load_model(bytearray(json.dumps(document, ensure_ascii=False).encode()))
    return part
