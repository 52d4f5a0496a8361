#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "src/backend/backend.h"

namespace reproboost {

// The cuts and bins of a dataset's latest training, for its next. Any thread may use it.
//
// A dataset borrows its features, which may have changed meanwhile. So each training shows the
// stamp of the rows as they now are.
class BinCache {
 public:
  // As the back end's.
  std::unique_ptr<Workspace> CutAndBin(Backend& backend, const Dataset& dataset, uint64_t stamp,
                                       size_t max_bin, size_t outputs, Cuts& cuts);
  // One that lives at least as long as this, for a part of the rows that is copied out anew each
  // time.
  std::shared_ptr<BinCache> OfFold(size_t index);

 private:
  struct Entry;

  std::mutex mutex_;
  std::shared_ptr<const Entry> latest_;
  std::map<size_t, std::shared_ptr<BinCache>> folds_;
};

}  // namespace reproboost
