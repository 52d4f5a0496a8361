#include <dmlc/filesystem.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "src/backend/cpu/cpu_backend.h"
#include "src/conformance/problems/random.h"
#include "tests/support/backend_test.h"
#include "tests/support/stock_xgboost.h"

namespace reproboost {
namespace {

using Csr = stock::Matrix::Csr;

constexpr size_t kRows = 10001;
constexpr size_t kMaxBin = 20;
constexpr size_t kEntryBytes = sizeof(uint32_t) + sizeof(float);

// Pages of whole rows, each of at most so many bytes of entries.
class Pages final : public BatchSource {
 public:
  Pages(Csr csr, size_t page_bytes) : csr_(std::move(csr)), entries_(page_bytes / kEntryBytes) {}

  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    for (auto first = csr_.offsets.begin(); first + 1 != csr_.offsets.end();) {
      const auto last = std::upper_bound(first, csr_.offsets.end(), *first + entries_) - 1;
      visit(CsrBatch{csr_.columns, ArrayView::Of(std::span(first, last + 1)),
                     ArrayView::Of(csr_.indices), ArrayView::Of(csr_.values)});
      first = last;
    }
  }

 private:
  Csr csr_;
  size_t entries_;
};

struct Input {
  Csr csr;
  size_t longest_row;
};

Input ReversedColumn() {
  Csr csr{1, {0}, {}, {}};
  for (size_t row = 0; row < kRows; ++row) {
    csr.offsets.push_back(row + 1);
    csr.indices.push_back(0);
    csr.values.push_back(static_cast<float>(kRows - 1 - row));
  }
  return {csr, 1};
}

Input LibsvmFile() {
  const dmlc::TemporaryDirectory directory;
  const std::string path = directory.path + "/table.libsvm";
  std::ofstream file(path);
  Random random(1);
  for (size_t row = 0; row < kRows; ++row) {
    std::vector<int> columns = {0, 1, 2, 3, 4};
    random.Shuffle(columns);
    columns.resize(3);
    std::ranges::sort(columns);
    file << row % 2;
    for (const int column : columns) file << ' ' << column << ':' << random.Below(10001);
    file << '\n';
  }
  file.close();
  return {stock::Matrix::FromLibsvm(path).ToCsr(), 3};
}

Table ToTable(const Csr& csr) {
  Table table{std::vector(csr.columns, std::vector(kRows, kMissing))};
  for (size_t row = 0; row < kRows; ++row) {
    for (size_t entry = csr.offsets[row]; entry < csr.offsets[row + 1]; ++entry) {
      table.columns[csr.indices[entry]][row] = csr.values[entry];
    }
  }
  return table;
}

class DeviceSketch : public BackendTest {
 protected:
  Cuts Sketch(const Csr& csr, Backend& backend, size_t page_bytes = size_t{1} << 30) const {
    DatasetInputs inputs;
    inputs.features = std::make_shared<Pages>(csr, page_bytes);
    return ComputeCuts(Dataset(inputs, context_), kMaxBin, backend);
  }

  const std::array<Input, 2> inputs_ = {ReversedColumn(), LibsvmFile()};
};
RB_TEST_ON_ALL_BACKENDS(DeviceSketch);

TEST_P(DeviceSketch, HasTheShapeOfTheTable) {
  ASSERT_EQ(inputs_[1].csr.columns, 5);
  for (const auto& [csr, longest_row] : inputs_) {
    const Cuts cuts = Sketch(csr, *backend_, 128);
    EXPECT_EQ(cuts.row_stride, longest_row);
    ASSERT_EQ(cuts.min_values.size(), csr.columns);
    EXPECT_EQ(cuts.ptrs.size(), csr.columns + 1);
    for (size_t column = 0; std::vector<float> values : ToTable(csr).columns) {
      std::erase_if(values, IsNan);
      EXPECT_EQ(cuts.min_values[column++], std::ranges::min(values));
    }
  }
}

TEST_P(DeviceSketch, EqualsTheHostsAtAnySizeOfBatch) {
  for (const auto& [csr, longest_row] : inputs_) {
    const Cuts host = Sketch(csr, *cpu::MakeBackend(context_));
    const size_t row_bytes = longest_row * kEntryBytes;
    EXPECT_EQ(Sketch(csr, *backend_, 128), host);
    for (const size_t rows : {1, 7, 1000, 10000, 10001, 50000}) {
      // A launch for each row is slow to emulate with the usual 256 threads a block.
      EXPECT_EQ(Sketch(csr, *Open(context_, rows < 1000 ? 2 : 1), rows * row_bytes), host) << rows;
    }
  }
}

TEST_P(DeviceSketch, IsCloseToStockXgboosts) {
  for (const auto& [csr, longest_row] : inputs_) {
    const Cuts cuts = Sketch(csr, *backend_, 128);
    const auto stock_cuts = stock::Matrix::Sketched(ToTable(csr), kMaxBin).CutsByColumn();
    ASSERT_EQ(stock_cuts.size(), csr.columns);
    for (size_t column = 0; column < csr.columns; ++column) {
      ASSERT_EQ(cuts.Of(column).size(), stock_cuts[column].size());
      for (size_t i = 0; i + 1 < stock_cuts[column].size(); ++i) {
        EXPECT_NEAR(cuts.Of(column)[i], stock_cuts[column][i], 0.01 * kRows);
      }
    }
  }
}

TEST_P(DeviceSketch, RepeatsBitForBit) {
  for (const auto& [csr, longest_row] : inputs_) {
    const Cuts first = Sketch(csr, *backend_);
    for (uint64_t repeat = 1; repeat <= 100; ++repeat) {
      ASSERT_EQ(Sketch(csr, *Open(context_, repeat), 16384), first) << repeat;
    }
  }
}

}  // namespace
}  // namespace reproboost
