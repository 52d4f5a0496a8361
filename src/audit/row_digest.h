// A hash of a table's rows that ignores their order, and that unlike a fingerprint resists forgery:
// the SHA-256 of the rows' sorted SHA-256s. docs/certificates.md has the definition.
#pragma once

#include <string>

#include "src/data/dataset.h"
#include "src/model/model.h"

namespace reproboost {

struct RowDigest {
  std::string hex;
  bool has_models_columns;  // If not, they were taken by position.
};

// Over all workers, with each column at the rank that the model gives it. It takes 32 bytes of
// memory for each row.
RowDigest DigestRows(const Model& model, const Dataset& dataset, const Context& context);

}  // namespace reproboost
