#include "src/data/batch_checksum.h"

#include <array>
#include <cstring>
#include <span>

#include "src/data/batch_reader.h"
#include "src/numeric/hash.h"

namespace reproboost {
namespace {

class Summer {
 public:
  template <typename T>
  void AddStrip(const ArrayView& array, Range strip) {
    std::array<T, kStripRows> values{};
    array.CopyTo(strip.begin, std::span(values).first(strip.size()));
    // Each word is mixed with its place, so that none waits for the one before it.
    for (size_t byte = 0; byte < strip.size() * sizeof(T); byte += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, reinterpret_cast<const char*>(values.data()) + byte, sizeof(word));
      place_ += 0xD6E8FEB86659FD93U;
      total_ += Mix(word + place_);
    }
  }

  template <typename T>
  void Add(const ArrayView& array) {
    total_ = Extend(Mix(total_), array.size);
    ForEachStrip({0, array.size}, {0, 1},
                 [&](Range strip, size_t /*column*/) { AddStrip<T>(array, strip); });
  }

  uint64_t total() const { return total_; }

 private:
  uint64_t place_ = 0;
  uint64_t total_ = 0;
};

}  // namespace

uint64_t Checksum(const Batch& features, const RowInputs& rows) {
  const BatchShape shape = ShapeOf(features);
  Summer summer;
  if (const auto* csr = std::get_if<CsrBatch>(&features)) {
    summer.Add<int64_t>(csr->offsets);
    summer.Add<int64_t>(csr->indices);
    summer.Add<float>(csr->values);
  } else {
    ForEachStrip({0, shape.rows}, {0, shape.columns}, [&](Range strip, size_t column) {
      summer.AddStrip<float>(std::get<DenseBatch>(features).columns[column], strip);
    });
  }
  for (const ArrayView& labels : rows.labels) summer.Add<float>(labels);
  for (const ArrayView& margins : rows.base_margins) summer.Add<float>(margins);
  if (rows.weights) summer.Add<float>(*rows.weights);
  if (rows.ids && rows.ids->IsInteger()) summer.Add<uint64_t>(*rows.ids);
  return Extend(Mix(shape.rows), summer.total());
}

}  // namespace reproboost
