// Some of a node's rows, as RowOrder keeps them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "src/data/row_data.h"

namespace reproboost::cpu {

// A row's distance from the first of its block.
using RowOffset = uint16_t;

// A node's rows in one block. They ascend.
struct RowRun {
  RowOffset* offsets;
  uint32_t count;
  RowIndex first_of_block;

  std::span<RowOffset> span() const { return {offsets, count}; }
};

class NodeRows {
 public:
  NodeRows() = default;
  // The runs ascend, and have so many rows in all.
  NodeRows(std::span<const RowRun> runs, size_t size) : run_(runs.data()), size_(size) {}

  size_t size() const { return size_; }

  // Removes up to so many of the first, and returns them.
  NodeRows TakeFirst(size_t count) {
    NodeRows first = *this;
    first.size_ = std::min(count, size_);
    size_ -= first.size_;
    for (skipped_ += first.size_; size_ > 0 && skipped_ >= run_->count; ++run_) {
      skipped_ -= run_->count;
    }
    return first;
  }

  NodeRows TakeBelow(size_t row) {
    size_t count = 0;
    ForEachRun([&](RowIndex first, std::span<const RowOffset> offsets) {
      count +=
          PartitionPoint({0, offsets.size()}, [&](size_t i) { return first + offsets[i] < row; });
    });
    return TakeFirst(count);
  }

  // Removes as many as there is room for, and returns the part that they fill.
  std::span<const RowIndex> TakeInto(std::span<RowIndex> room) {
    RowIndex* next = room.data();
    TakeFirst(room.size()).ForEachRun([&](RowIndex first, std::span<const RowOffset> offsets) {
      next = std::ranges::transform(offsets, next, [=](RowOffset offset) {
               return first + offset;
             }).out;
    });
    return {room.data(), next};
  }

  std::vector<RowIndex> Listed() const {
    std::vector<RowIndex> rows(size_);
    NodeRows(*this).TakeInto(rows);
    return rows;
  }

 private:
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    const RowRun* run = run_;
    for (size_t left = size_, skip = skipped_; left > 0; ++run, skip = 0) {
      const size_t count = std::min(run->count - skip, left);
      visit(run->first_of_block, run->span().subspan(skip, count));
      left -= count;
    }
  }

  const RowRun* run_ = nullptr;
  size_t skipped_ = 0;  // Of the first run.
  size_t size_ = 0;
};

}  // namespace reproboost::cpu
