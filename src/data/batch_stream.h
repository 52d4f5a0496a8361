// A table that an iterator gives a batch at a time, each with its own labels and categories.
#pragma once

#include <functional>

#include "src/data/dataset.h"

namespace reproboost {

struct StreamedBatch {
  Batch features;
  Schema schema;  // The number of columns is filled in.
  RowInputs rows;
};

// Makes one pass. A batch need only last for its visit.
using BatchStream = std::function<void(const std::function<void(StreamedBatch)>&)>;

// Keeps all but the features in memory. With storage on disk, the stream is read twice: to copy the
// features, and to see that it repeats itself. Otherwise the dataset reads it whenever it needs
// them. A pass that differs from the first is an error.
Dataset ReadStream(BatchStream stream, double missing, const Storage& storage,
                   const Context& context);

}  // namespace reproboost
