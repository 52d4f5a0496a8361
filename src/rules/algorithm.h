// The algorithm versions, and all that differs between them.
//
// Users verify stored models by training them again, so a released version never changes. A change
// to any model's bits takes a new row here, and a new field that the rule in question reads.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace reproboost {

struct Algorithm {
  size_t version;
  // A category, or a missing one, that training never saw follows the heavier child.
  bool sends_unseen_with_bulk;
  // The stored intercept stays within the bounds that some XGBoost versions apply when they load
  // it, and the first trees carry the rest.
  bool bounds_stored_intercept;
  // XGBoost 3.5's gradients, intercepts and defaults, in place of 3.4's.
  bool follows_xgboost_35;
  std::string_view news;  // Since the version before, for messages.
};

// Version n is at index n - 1.
inline constexpr auto kAlgorithms = std::to_array<Algorithm>({
    {1, false, false, false, ""},
    {2, true, true, false,
     "sends categories that training never saw with the bulk, and stores an intercept that every "
     "supported XGBoost reads alike"},
    {3, true, true, true, "has the gradients, intercepts and defaults of XGBoost 3.5"},
});

inline constexpr Algorithm kDefaultAlgorithm = kAlgorithms[1];

}  // namespace reproboost
