#include "src/data/batch_checksum.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "src/data/batch_reader.h"
#include "src/numeric/hash.h"

namespace reproboost {
namespace {

class Summer {
 public:
  template <typename T>
  void Add(const ArrayView& array) {
    total_ = Extend(Mix(total_), array.size);
    const Range all{0, array.size};
    for (size_t index = 0; index < all.ChunkCount(kStripRows); ++index) {
      std::array<T, kStripRows> values{};
      const Range strip = all.Chunk(kStripRows, index);
      array.CopyTo(strip.begin, std::span(values).first(strip.size()));
      AddWords(std::as_bytes(std::span(values)));
    }
  }

  void Add(const DenseBatch& batch) {
    const DenseCopier copier(batch);
    const Range all{0, batch.rows};
    const size_t columns = batch.columns.size();
    std::vector<float> values(CeilDiv(std::min(kStripRows, all.size()) * columns, 2) * 2);
    for (size_t index = 0; index < all.ChunkCount(kStripRows); ++index) {
      const Range strip = all.Chunk(kStripRows, index);
      copier.Copy(strip, {0, columns}, values.data(), strip.size());
      AddWords(std::as_bytes(std::span(values)));
    }
  }

  uint64_t total() const { return total_; }

 private:
  // Each word is mixed with its place, so that none waits for the one before it.
  void AddWords(std::span<const std::byte> bytes) {
    uint64_t place = place_;
    uint64_t total = total_;
    for (size_t byte = 0; byte < bytes.size(); byte += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[byte], sizeof(word));
      place += 0xD6E8FEB86659FD93U;
      total += Mix(word + place);
    }
    place_ = place;
    total_ = total;
  }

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
    summer.Add(std::get<DenseBatch>(features));
  }
  for (const ArrayView& labels : rows.labels) summer.Add<float>(labels);
  for (const ArrayView& margins : rows.base_margins) summer.Add<float>(margins);
  if (rows.weights) summer.Add<float>(*rows.weights);
  if (rows.ids && rows.ids->IsInteger()) summer.Add<uint64_t>(*rows.ids);
  return Extend(Mix(shape.rows), summer.total());
}

}  // namespace reproboost
