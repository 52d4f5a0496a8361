from typing import Any

from xgboost.callback import TrainingCallback

from reproboost._extras import require_extra


def progress_bar(rounds: int) -> Any:
    require_extra("progress", "a progress bar", "tqdm")
    from tqdm.auto import tqdm

    return tqdm(total=rounds, unit="round")


class ProgressBar(TrainingCallback):
    """A tqdm bar on standard error, with the latest scores."""

    def __init__(self, rounds: int) -> None:
        super().__init__()
        self._bar = progress_bar(rounds)

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        latest = {
            f"{data}-{metric}": scores[-1]
            for data, by_metric in evals_log.items()
            for metric, scores in by_metric.items()
        }
        self._bar.set_postfix(latest, refresh=False)
        self._bar.update()
        return False

    def write(self, text: str) -> None:
        """To standard output, above the bar."""
        self._bar.write(text, end="")

    def close(self) -> None:
        self._bar.close()
