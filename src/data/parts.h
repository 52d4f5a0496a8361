// What the parts of one table, its batches or its workers' shares, must have in common.
#pragma once

#include <cstddef>
#include <string>

#include "src/data/row_data.h"
#include "src/data/schema.h"

namespace reproboost {

// How errors name a part, and the first one that has rows.
struct PartNames {
  std::string own;
  std::string first;
};

void RequireSameFields(const RowFields& first, const RowFields& own, const PartNames& names);

// Gives `whole` the types and categories that hold the part's too. New categories go last.
void Absorb(Schema& whole, const Schema& part, const PartNames& names);

}  // namespace reproboost
