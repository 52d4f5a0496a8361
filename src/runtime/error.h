#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace reproboost {

enum class ErrorKind {
  kInvalidInput,
  kInvalidModel,  // Or its manifest.
  kUnsupported,   // Valid in XGBoost, but the engine lacks it.
  kNoDevice,      // There is none to use, which a test may skip.
  kDevice,        // There is one, and it failed.
  kOverflow,
  kInterrupted,
  kOutOfMemory,  // On a device, or for threads. The host's heap throws std::bad_alloc.
  kStorage,      // The disk.
  kWorker,       // Another one failed, or cannot be reached.
};

class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

template <typename... Parts>
std::string Concat(const Parts&... parts) {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // Or a lack of memory would cut the text short.
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

// A message says what is wrong, where, and what to do.
template <typename... Parts>
[[noreturn]] void Fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, Concat(parts...));
}

template <typename... Parts>
[[noreturn]] void Reject(const Parts&... parts) {
  Fail(ErrorKind::kInvalidInput, parts...);
}

}  // namespace reproboost
