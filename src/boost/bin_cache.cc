#include "src/boost/bin_cache.h"

#include <algorithm>
#include <utility>

namespace reproboost {

struct BinCache::Entry {
  uint64_t stamp;
  size_t max_bin;
  Schema schema;
  Cuts cuts;
  std::shared_ptr<const SharedBins> bins;

  // The stamp knows a category by its value, and the bins by its code.
  bool HasCodesOf(const Schema& other) const {
    return schema.columns == other.columns && schema.types == other.types &&
           std::ranges::equal(schema.dictionaries, other.dictionaries, {}, &Dictionary::values,
                              &Dictionary::values);
  }
};

std::unique_ptr<Workspace> BinCache::CutAndBin(Backend& backend, const Dataset& dataset,
                                               uint64_t stamp, size_t max_bin, size_t outputs,
                                               Cuts& cuts) {
  std::unique_lock lock(mutex_);
  // Bins that are of no use go first, so that there are never two tables.
  if (latest_ && (latest_->stamp != stamp || latest_->max_bin != max_bin ||
                  !latest_->HasCodesOf(dataset.schema()))) {
    latest_.reset();
  }
  const std::shared_ptr<const Entry> found = latest_;
  lock.unlock();
  if (auto workspace = found ? backend.Adopt(dataset, found->bins, outputs) : nullptr) {
    cuts = found->cuts;
    return workspace;
  }
  auto workspace = backend.CutAndBin(dataset, max_bin, outputs, cuts);
  if (auto bins = workspace->ShareBins()) {
    lock.lock();
    latest_ =
        std::make_shared<Entry>(Entry{stamp, max_bin, dataset.schema(), cuts, std::move(bins)});
  }
  return workspace;
}

std::shared_ptr<BinCache> BinCache::OfFold(size_t index) {
  const std::scoped_lock lock(mutex_);
  return folds_.try_emplace(index, std::make_shared<BinCache>()).first->second;
}

}  // namespace reproboost
