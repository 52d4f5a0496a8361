exports_files(["bench.py"])
