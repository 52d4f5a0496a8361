#include "src/model/hasher.h"

#include <bit>

namespace reproboost {

static_assert(std::endian::native == std::endian::little);

void Hasher::AddText(std::string_view text) {
  AddInteger(text.size());
  state_.update(text.data(), text.size());
}

std::string Hasher::Hex() { return to_string(state_.result()); }

}  // namespace reproboost
