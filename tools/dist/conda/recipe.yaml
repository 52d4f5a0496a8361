# For rattler-build; docs/install.md has the command. The project's own build pins its compilers.
context:
  version: "0.2.0"

package:
  name: reproboost
  version: ${{ version }}

source:
  path: ../../..

build:
  # Python reaches the library through ctypes.
  python:
    version_independent: true
    entry_points:
      - reproboost = reproboost.__main__:main
  script:
    env:
      REPROBOOST_CACHE: ${{ env.get("REPROBOOST_CACHE", default="") }}
      REPROBOOST_CONFIG: manylinux
    content: $PYTHON -m pip install . --no-deps --no-build-isolation
  dynamic_linking:
    # Parts of glibc, and the XGBoost that the process has loaded, which only the updater needs.
    missing_dso_allowlist:
      - ld-linux-x86-64.so.2
      - lib{c,dl,m,pthread,rt}.so.*
      - libxgboost.so.*

requirements:
  build:
    - micromamba
  host:
    - hatchling >=1.27
    - libgomp
    - pip
    - python 3.11.*
  run:
    - __glibc >=2.28
    - libgcc
    - libgomp >=14
    - numpy
    - py-xgboost >=3.1
    - python >=3.11
    - scipy
  ignore_run_exports:
    by_name:
      - python
      - python_abi

tests:
  - script:
      - python -c 'import reproboost; assert reproboost.__version__ == "${{ version }}"'
      - python -c 'import reproboost; reproboost.load_updater()'
      - reproboost check --backend cpu --cfg u8
      - reproboost demo
    requirements:
      run:
        - python 3.12.*
        - py-xgboost ==3.4.2 cpu*

about:
  summary: XGBoost hist training that gives the same model, bit for bit, on any CPU or GPU
  license: Apache-2.0
  license_file:
    - LICENSE
    - NOTICE
