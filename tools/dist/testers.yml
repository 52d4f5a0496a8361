# What the packages are tried with, and the conda package is built with.
# Solved from: cmake ninja pkg-config rattler-build
channels:
  - conda-forge
  - nodefaults
dependencies:
  - _openmp_mutex=4.5=20_gnu
  - bzip2=1.0.8=hda65f42_10
  - c-ares=1.34.8=hebe6cf0_2
  - ca-certificates=2026.10.18=hbd8a1cb_0
  - cmake=4.4.4=hff7ac6b_0
  - icu=78.3=py310h44b86e0_2
  - keyutils=1.6.3=h7cc23a3_1
  - krb5=1.22.2=hbc21106_2
  - libcurl=8.23.0=ha042cf0_0
  - libedit=3.1.20260512=pl5321h373387f_0
  - libev=4.33=h280c20c_3
  - libexpat=2.8.5=hd2095e1_0
  - libgcc=16.2.0=ha9f2e26_7
  - libgomp=16.2.0=he0feb66_7
  - liblzma=5.8.3=hb03c661_1
  - libnghttp2=1.68.1=h74cf4be_1
  - libpsl=0.23.1=hd9e3e90_1
  - libssh2=1.11.1=h6154650_1
  - libstdcxx=16.2.0=h934c35e_7
  - libuv=1.52.1=h280c20c_1
  - libzlib=1.3.2=h25fd6f3_3
  - ncurses=6.6=hdb14827_1
  - ninja=1.13.2=h171cf75_1
  - openssl=3.6.5=h781a0a9_0
  - patchelf=0.19.2=hee9eb32_0
  - pkg-config=0.29.2=h1114479_1013
  - rattler-build=0.63.0=ha759004_0
  - rhash=1.4.6=hb03c661_2
  - zstd=1.5.7=hb78ec9c_7
