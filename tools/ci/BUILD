exports_files(["count_cases.py"])
