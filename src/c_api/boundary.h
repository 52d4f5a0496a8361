// Carries arguments from C to C++, and failures back.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "src/boost/params.h"
#include "src/c_api/reproboost.h"
#include "src/data/array_view.h"
#include "src/runtime/context.h"
#include "src/runtime/error.h"
#include "src/runtime/float_environment.h"
#include "src/runtime/team.h"

namespace reproboost::c_api {

// Call inside a catch block. Keeps the exception's text for LastError.
RbStatus StatusOfCurrentException() noexcept;
const char* LastError() noexcept;

// Wraps the body of every function that can fail.
template <typename Body>
RbStatus Guard(Body body) noexcept {
  const ScopedFloatEnvironment environment;
  ClaimThreadData();
  try {
    body();
    return RB_OK;
  } catch (...) {
    return StatusOfCurrentException();
  }
}

template <typename T>
T& Required(T* pointer, const char* name) {
  if (pointer == nullptr) Reject("argument '", name, "' is null");
  return *pointer;
}

template <typename T>
std::span<T> RequiredSpan(T* pointer, size_t count, const char* name) {
  return count == 0 ? std::span<T>() : std::span<T>(&Required(pointer, name), count);
}

ArrayView ToArrayView(const RbArray* array, const char* name);
ElementType ToElementType(int32_t type, const char* name);
std::vector<ArrayView> ToArrayViews(const RbArray* arrays, size_t count, const char* name);
std::vector<std::string> ToTexts(const char* const* texts, size_t count, const char* name);
ParamTexts ToParamTexts(const RbParam* params, size_t count);
// For a call that takes all but device and nthread from a model.
Params ToPlacement(const RbParam* params, size_t count);
Hooks ToHooks(const RbHooks* hooks);
Context ToContext(const Params& params, const RbHooks* hooks);

}  // namespace reproboost::c_api
