# The examples, against the archive of the C library. Put its folder, and XGBoost's, in
# CMAKE_PREFIX_PATH.
cmake_minimum_required(VERSION 3.18)
project(reproboost_examples CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(reproboost 0.2 REQUIRED)
find_library(XGBOOST_LIBRARY xgboost REQUIRED)
find_path(XGBOOST_HEADERS xgboost/c_api.h REQUIRED)
include_directories(SYSTEM ${XGBOOST_HEADERS})

add_executable(train train.cc)
target_link_libraries(train reproboost::reproboost ${XGBOOST_LIBRARY})

add_executable(updater updater.cc)
target_link_libraries(updater reproboost::updater ${XGBOOST_LIBRARY})
