#include "src/c_api/boundary.h"

#include <array>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <utility>

namespace reproboost::c_api {
namespace {

// Fixed in size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_error{};

RbStatus Report(RbStatus status, const char* message) noexcept {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

RbStatus StatusOf(ErrorKind kind) noexcept {
  switch (kind) {
      // clang-format off
    case ErrorKind::kInvalidInput: return RB_INVALID_INPUT;
    case ErrorKind::kInvalidModel: return RB_INVALID_MODEL;
    case ErrorKind::kUnsupported: return RB_UNSUPPORTED;
    case ErrorKind::kNoDevice: return RB_NO_DEVICE;
    case ErrorKind::kDevice: return RB_DEVICE_FAILURE;
    case ErrorKind::kOverflow: return RB_OVERFLOW;
    case ErrorKind::kInterrupted: return RB_INTERRUPTED;
    case ErrorKind::kOutOfMemory: return RB_OUT_OF_MEMORY;
    case ErrorKind::kStorage: return RB_STORAGE_FAILURE;
    case ErrorKind::kWorker: return RB_WORKER_FAILURE;
      // clang-format on
  }
  return RB_INTERNAL_ERROR;
}

}  // namespace

RbStatus StatusOfCurrentException() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return Report(StatusOf(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return Report(RB_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::length_error&) {
    return Report(RB_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return Report(RB_INTERNAL_ERROR, error.what());
  } catch (...) {
    return Report(RB_INTERNAL_ERROR, "an unknown exception was thrown");
  }
}

const char* LastError() noexcept { return last_error.data(); }

ElementType ToElementType(int32_t type, const char* name) {
  static_assert(RB_FLOAT32 == static_cast<int>(ElementType::kFloat32) &&
                RB_LONG_DOUBLE == static_cast<int>(ElementType::kLongDouble));
  if (type < RB_FLOAT32 || type > RB_LONG_DOUBLE) {
    Reject("argument '", name, "' has the unknown element type ", type);
  }
  return static_cast<ElementType>(type);
}

ArrayView ToArrayView(const RbArray* array, const char* name) {
  const auto [data, size, stride, type, mask] = Required(array, name);
  const ElementType element_type = ToElementType(type, name);
  if (data == nullptr && size > 0) Reject("argument '", name, "' has a size but no data");
  return {data, size, stride, element_type, mask};
}

std::vector<ArrayView> ToArrayViews(const RbArray* arrays, size_t count, const char* name) {
  std::vector<ArrayView> views;
  for (const RbArray& array : RequiredSpan(arrays, count, name)) {
    views.push_back(ToArrayView(&array, name));
  }
  return views;
}

std::vector<std::string> ToTexts(const char* const* texts, size_t count, const char* name) {
  std::vector<std::string> copies;
  for (const char* text : RequiredSpan(texts, count, name)) {
    copies.emplace_back(&Required(text, name));
  }
  return copies;
}

ParamTexts ToParamTexts(const RbParam* params, size_t count) {
  ParamTexts texts;
  for (const auto& [name, value] : RequiredSpan(params, count, "params")) {
    texts.emplace_back(&Required(name, "params.name"), &Required(value, "params.value"));
  }
  return texts;
}

Params ToPlacement(const RbParam* params, size_t count) {
  const ParamTexts texts = ToParamTexts(params, count);
  for (const auto& [name, text] : texts) {
    if (name == "device" || name == "nthread") continue;
    Reject("parameter '", name, "' comes from the model; only device and nthread are free");
  }
  return ParseParams(texts);
}

Hooks ToHooks(const RbHooks* hooks) {
  const RbHooks given = hooks == nullptr ? RbHooks{} : *hooks;
  Hooks wrapped;
  if (given.should_stop != nullptr) {
    wrapped.should_stop = [=] { return given.should_stop(given.user) != 0; };
  }
  if (given.warn != nullptr) {
    wrapped.warn = [=](const std::string& message) { given.warn(given.user, message.c_str()); };
  }
  return wrapped;
}

Context ToContext(const Params& params, const RbHooks* hooks) {
  Hooks wrapped = ToHooks(hooks);
  if (!params.warnings) wrapped.warn = nullptr;
  Context context(params.threads, std::move(wrapped));
  ReportNotes(params, context);
  return context;
}

}  // namespace reproboost::c_api
