"""Every name of ``xgboost`` under ``reproboost``, and ours where other packages look for those."""
