# Defines reproboost::reproboost, the C API, and reproboost::updater, which registers the tree
# updaters with the XGBoost that the program links.
get_filename_component(_reproboost_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET reproboost::reproboost)
  add_library(reproboost::reproboost SHARED IMPORTED)
  set_target_properties(reproboost::reproboost PROPERTIES
    IMPORTED_LOCATION "${_reproboost_prefix}/lib/libreproboost.so"
    IMPORTED_SONAME libreproboost.so
    INTERFACE_INCLUDE_DIRECTORIES "${_reproboost_prefix}/include")

  # A program calls nothing in it, so the linker must be told to keep it.
  add_library(reproboost::updater SHARED IMPORTED)
  set_target_properties(reproboost::updater PROPERTIES
    IMPORTED_LOCATION "${_reproboost_prefix}/lib/libreproboost_updater.so"
    IMPORTED_SONAME libreproboost_updater.so
    INTERFACE_LINK_OPTIONS "LINKER:--no-as-needed")
endif()

unset(_reproboost_prefix)
