"""Optional dependencies."""

from importlib.util import find_spec


def require_extra(extra: str, purpose: str, *packages: str) -> None:
    for package in packages:
        if find_spec(package) is None:
            raise ModuleNotFoundError(
                f"{purpose} needs {package}; pip install 'reproboost[{extra}]'", name=package
            )
