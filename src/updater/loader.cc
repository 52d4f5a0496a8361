#include "src/updater/loader.h"

#include <dlfcn.h>
#include <xgboost/version_config.h>

#include <filesystem>
#include <memory>
#include <string>

#include "src/runtime/error.h"

namespace reproboost {
namespace {

// dmlc::Registry<xgboost::TreeUpdaterReg>::Get()
constexpr const char* kRegistrySymbol = "_ZN4dmlc8RegistryIN7xgboost14TreeUpdaterRegEE3GetEv";

template <typename... Parts>
[[noreturn]] void Refuse(const Parts&... parts) {
  Fail(ErrorKind::kUnsupported, "the updater cannot be loaded: ", parts..., ". ", kUseTrainInstead);
}

std::shared_ptr<void> LoadedXgboost() {
  for (const std::string& name :
       {Concat("libxgboost.so.", XGBOOST_VER_MAJOR), Concat("libxgboost.so")}) {
    if (void* library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) return {library, dlclose};
  }
  Refuse("the process has not loaded libxgboost ", XGBOOST_VER_MAJOR, ".", XGBOOST_VER_MINOR,
         " as a shared library; load that first");
}

void RequireFitting(void* xgboost) {
  int major = 0;
  int minor = 0;
  int patch = 0;
  if (void* version = dlsym(xgboost, "XGBoostVersion")) {
    reinterpret_cast<void (*)(int*, int*, int*)>(version)(&major, &minor, &patch);
  }
  if (major != XGBOOST_VER_MAJOR || minor != XGBOOST_VER_MINOR) {
    Refuse("it is built for XGBoost ", XGBOOST_VER_MAJOR, ".", XGBOOST_VER_MINOR, ", and this is ",
           major, ".", minor, ".", patch);
  }
  if (dlsym(xgboost, kRegistrySymbol) == nullptr) {
    Refuse("this libxgboost hides its C++ symbols, as PyPI's does; conda-forge's exports them");
  }
}

std::filesystem::path OwnFolder() {
  Dl_info own{};
  if (dladdr(reinterpret_cast<void*>(&OwnFolder), &own) == 0) Refuse("its folder is unknown");
  return std::filesystem::weakly_canonical(own.dli_fname).parent_path();
}

}  // namespace

void LoadUpdater() {
  RequireFitting(LoadedXgboost().get());
  // Never closed: XGBoost's registry points into it.
  if (dlopen((OwnFolder() / "libreproboost_plugin.so").c_str(), RTLD_NOW | RTLD_NODELETE) ==
      nullptr) {
    Refuse(dlerror());  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread.
  }
}

}  // namespace reproboost
