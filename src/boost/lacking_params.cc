#include "src/boost/lacking_params.h"

#include <optional>
#include <string>

#include "src/runtime/error.h"
#include "src/tree/refit.h"

namespace reproboost {

void RefuseWhatIsLacking(Settings& settings) {
  std::string message;
  const auto refuse = [&](const Setting& given, std::string_view instead) {
    message += Concat(message.empty() ? "" : "\n", "parameter '", given.name, "' is '", given.text,
                      "', which reproboost does not support; ", instead);
  };
  if (const auto booster = settings.Take("booster")) {
    if (booster->text != "gbtree" && booster->text != "dart") refuse(*booster, "use gbtree");
  }
  if (const auto method = settings.Take("tree_method")) {
    if (method->text != "hist" && method->text != "auto") refuse(*method, "use hist");
  }
  if (const auto updater = settings.Take("updater"); updater && !ParseUpdaters(updater->text)) {
    refuse(*updater, "remove it, or use refresh and prune with process_type=update");
  }
  if (!message.empty()) Fail(ErrorKind::kUnsupported, message);
}

}  // namespace reproboost
