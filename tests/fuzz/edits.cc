#include "tests/fuzz/edits.h"

#include <vector>

namespace reproboost::fuzz {
namespace {

using nlohmann::json;

void ListValues(json& value, std::vector<json*>& all) {
  all.push_back(&value);
  if (!value.is_structured()) return;
  for (json& child : value) ListValues(child, all);
}

json Edited(json value, const json& other, Choices& choices) {
  if (choices.OneIn(8)) return choices.Among<json>({nullptr, true, 1e30, -0.5, "", other});
  if (value.is_string()) {
    return choices.OneIn(4) ? WithEditedBytes(value, choices) : AwkwardText(choices);
  }
  if (value.is_number_float()) return choices.Among({0.0, -1.0, 3e38, 1e300, 1e-45});
  if (!value.is_structured() || value.empty()) return choices.AwkwardInteger();
  const auto child = std::next(value.begin(), static_cast<ptrdiff_t>(choices.Below(value.size())));
  if (value.is_array() && choices.OneIn(2)) {
    value.push_back(json(*child));
  } else {
    value.erase(child);
  }
  return value;
}

}  // namespace

std::string WithEditedBytes(std::string bytes, Choices& choices) {
  for (size_t edits = 1 + choices.Below(3); edits > 0; --edits) {
    const size_t at = choices.Below(bytes.size() + 1);
    switch (choices.Below(5)) {
      case 0:
        bytes.replace(at, 1, 1, static_cast<char>(choices.Below(256)));
        break;
      case 1:
        bytes.replace(at, 1, 1, static_cast<char>('0' + choices.Below(10)));
        break;
      case 2:
        bytes.erase(at, choices.OneIn(4) ? std::string::npos : choices.Below(9));
        break;
      case 3:
        bytes.insert(at, choices.Bytes(8));
        break;
      default:
        bytes.insert(at, choices.Among({"[$Z#l\x7f\x7f\x7f\x7f", "[$N#", "HU\x03", "\\", "\"",
                                        "NaN", "-Infinity", "[[[[[[[[", "{", ",", "e99"}));
    }
  }
  return bytes;
}

json WithEditedValues(json document, Choices& choices) {
  for (size_t edits = 1 + choices.Below(3); edits > 0; --edits) {
    std::vector<json*> all;
    ListValues(document, all);
    json& value = *all[choices.Below(all.size())];
    value = Edited(value, *all[choices.Below(all.size())], choices);
  }
  return document;
}

std::string AwkwardText(Choices& choices) {
  if (choices.OneIn(3)) return std::to_string(choices.AwkwardInteger());
  return choices.Among({"",         " ",    "0.5",       "1.0",         "-0",
                        "1e-45",    "3e38", "1e39",      "nan",         "inf",
                        "true",     "[]",   "()",        "(,)",         "[0.1,0.9]",
                        "(1,-1,0)", "(1,)", "[[]]",      "[[0,1],[2]]", "[[0,0],[4294967295]]",
                        "name",     "c",    "lossguide", "dart",        "error@",
                        "auc"});
}

}  // namespace reproboost::fuzz
