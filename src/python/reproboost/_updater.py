from reproboost._library import library


def load_updater() -> None:
    """Makes ``updater="grow_reproboost"`` and ``"grow_reproboost_cuda"`` work in ``xgboost.train``.

    They need an XGBoost 3.4 that exports its C++ symbols, as conda-forge's does. With any other,
    this raises an ``XGBoostError``.
    """
    library.RbLoadUpdater()
