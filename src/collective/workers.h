// Those who hold the shares of one table, and how they meet.
//
// All workers make the same calls in the same order, from the thread that drives the training.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "src/collective/transport.h"
#include "src/runtime/range.h"
#include "src/runtime/settings.h"

namespace reproboost {

class Workers {
 public:
  Workers(size_t rank, size_t count, std::shared_ptr<Transport> transport);

  // For a table that is not shared. Its exchanges change nothing.
  static const std::shared_ptr<Workers>& Alone();

  size_t rank() const { return rank_; }
  size_t count() const { return count_; }
  bool is_alone() const { return count_ == 1; }
  const std::shared_ptr<Transport>& transport() const { return transport_; }

  // T consists of 64-bit integers.
  template <typename T>
  void SumEach(std::span<T> values) {
    static_assert(std::has_unique_object_representations_v<T> && alignof(T) >= sizeof(int64_t));
    Reduce({reinterpret_cast<int64_t*>(values.data()), values.size_bytes() / sizeof(int64_t)},
           Reduction::kWrappingSum);
  }
  template <typename T>
  T Sum(T value) {
    SumEach(std::span(&value, 1));
    return value;
  }

  void MaxEach(std::span<int64_t> values) { Reduce(values, Reduction::kMax); }
  int64_t Max(int64_t value) {
    MaxEach({&value, 1});
    return value;
  }
  int64_t Min(int64_t value) { return ~Max(~value); }

  // Each worker's values, by rank.
  template <typename T>
  std::vector<std::vector<T>> Gather(std::span<const T> own) {
    static_assert(std::has_unique_object_representations_v<T>);
    std::vector<std::vector<T>> all;
    for (const std::vector<std::byte>& bytes : GatherBytes(std::as_bytes(own))) {
      std::vector<T>& values = all.emplace_back(bytes.size() / sizeof(T));
      if (!bytes.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    }
    return all;
  }
  std::vector<std::vector<std::string>> GatherTexts(std::span<const std::string> own);

  // How many values of a list that grows with the rows each worker sends at once.
  size_t ChunkSize() const { return CeilDiv(size_t{1} << 16, count_); }

  // Calls visit(rank, chunk) on each other worker's values, in their order, in bounded memory.
  template <typename T, typename Visit>
  void VisitOthers(std::span<const T> own, Visit visit) {
    const Range all{0, own.size()};
    const auto steps = static_cast<size_t>(Max(static_cast<int64_t>(all.ChunkCount(ChunkSize()))));
    for (size_t step = 0; step < steps && !is_alone(); ++step) {
      const Range chunk = all.Chunk(ChunkSize(), step);
      const auto chunks = Gather(own.subspan(chunk.begin, chunk.size()));
      for (size_t other = 0; other < count_; ++other) {
        if (other != rank_) visit(other, std::span<const T>(chunks[other]));
      }
    }
  }

  bool AllHave(uint64_t value) { return Sum(Scrambled(value)) == count_ * Scrambled(value); }
  // Throws on every worker, naming the first that differs.
  void RequireSame(const ParamTexts& facts);

  // Before a result is used. No further exchange can pass without a worker that has been lost.
  void Confirm() {
    if (!is_alone() && transport_->can_overlook_a_loss()) Reduce({}, Reduction::kWrappingSum);
  }

  // The last call, also after a failure. Without one of its own, a worker throws any other's.
  void Finish(const std::optional<std::string>& failure);

 private:
  void Reduce(std::span<int64_t> words, Reduction reduction);
  void Exchange(uint64_t kind, std::span<int64_t> words, Reduction reduction,
                const std::optional<std::string>& failure);
  void ShareCause(const std::optional<std::string>& failure);
  std::vector<std::vector<std::byte>> GatherBytes(std::span<const std::byte> own);

  size_t rank_;
  size_t count_;
  std::shared_ptr<Transport> transport_;
  bool has_ended_ = false;
};

}  // namespace reproboost
