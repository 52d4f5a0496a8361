// A hash of a table's rows that ignores their order, and that unlike a fingerprint resists forgery:
// the SHA-256 of the rows' sorted SHA-256s. docs/certificates.md has the definition.
#pragma once

#include <string>

#include "src/data/dataset.h"
#include "src/data/row_keys.h"

namespace reproboost {

// In hex, over all workers. It takes 32 bytes of memory for each row.
std::string RowDigest(const Dataset& dataset, FeatureOrder order, QueryOrder query_order,
                      const Context& context);

}  // namespace reproboost
