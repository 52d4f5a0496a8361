#include "tests/support/faulty_backend.h"

#include <string>
#include <utility>

namespace reproboost {
namespace {

void FlipLowestBit(float& value) { value = BitCast<float>(BitCast<uint32_t>(value) ^ 1); }

class FaultyDistributions final : public Distributions {
 public:
  explicit FaultyDistributions(std::unique_ptr<Distributions> inner) : inner_(std::move(inner)) {}

  std::vector<ColumnTotal> Totals() override { return inner_->Totals(); }

  std::vector<RankedValue> Select(std::span<const RankQuery> queries) override {
    std::vector<RankedValue> values = inner_->Select(queries);
    FlipLowestBit(values.front().value);
    return values;
  }

 private:
  std::unique_ptr<Distributions> inner_;
};

class FaultyWorkspace final : public Workspace {
 public:
  FaultyWorkspace(std::unique_ptr<Workspace> inner, std::string stage)
      : inner_(std::move(inner)), stage_(std::move(stage)) {}

  std::vector<BinIndex> ReadCodes(size_t column) override {
    std::vector<BinIndex> codes = inner_->ReadCodes(column);
    if (stage_ == "bins" && column == 1) codes.back() ^= 1;
    return codes;
  }

  std::vector<GradientPair> ReadGradients(size_t output) override {
    std::vector<GradientPair> pairs = inner_->ReadGradients(output);
    if (stage_ == "gradients") FlipLowestBit(pairs.back().h);
    return pairs;
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    std::vector<LimbSum> sums = inner_->ReadHistogram(histogram);
    if (stage_ == "histogram" && histogram == 2) sums.front().g ^= 1;
    return sums;
  }

  std::vector<Split> BestSplits(std::span<const SplitQuery> queries,
                                const SplitParams& params) override {
    std::vector<Split> splits = inner_->BestSplits(queries, params);
    if (stage_ == "split") FlipLowestBit(splits.back().candidate.gain);
    return splits;
  }

  std::vector<RowIndex> Partition(std::span<const NodePartition> nodes) override {
    std::vector<RowIndex> left_rows = inner_->Partition(nodes);
    if (stage_ == "partition") left_rows.back() ^= 1;
    return left_rows;
  }

  // Only a whole training carries one tree's leaves into the next tree's gradients.
  void ComputeGradients(const Loss& loss) override {
    if (stage_ == "model" && has_leaves_) {
      std::vector<float> margins = inner_->ReadMargins(0);
      margins.back() = -margins.back();
      inner_->SetMargins(0, margins);
    }
    inner_->ComputeGradients(loss);
  }

  void AddLeaves(size_t output, std::span<const LeafRows> leaves) override {
    has_leaves_ = true;
    inner_->AddLeaves(output, leaves);
  }

  const BinLayout& layout() const override { return inner_->layout(); }
  void SetMargins(size_t output, std::span<const float> margins) override {
    inner_->SetMargins(output, margins);
  }
  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    inner_->SetGradients(output, g, h);
  }
  ExponentVotes CountExponents(size_t output) override { return inner_->CountExponents(output); }
  GradientSum StartTree(size_t output, const Grid& grid) override {
    return inner_->StartTree(output, grid);
  }
  void BuildHistograms(std::span<const HistogramBuild> builds) override {
    inner_->BuildHistograms(builds);
  }
  void SubtractHistograms(std::span<const HistogramSubtraction> subtractions) override {
    inner_->SubtractHistograms(subtractions);
  }
  std::vector<float> ReadMargins(size_t output) override { return inner_->ReadMargins(output); }
  std::vector<RowIndex> ReadRowOrder() override { return inner_->ReadRowOrder(); }

 private:
  std::unique_ptr<Workspace> inner_;
  std::string stage_;
  bool has_leaves_ = false;
};

class FaultyBackend final : public Backend {
 public:
  FaultyBackend(std::unique_ptr<Backend> inner, std::string_view stage)
      : inner_(std::move(inner)), stage_(stage) {}

  std::string Implementation() const override { return inner_->Implementation(); }

  std::vector<float> Evaluate(Probe probe, std::span<const float> inputs) override {
    std::vector<float> results = inner_->Evaluate(probe, inputs);
    if (stage_ == "exp-log" && probe == Probe::kLog) FlipLowestBit(results.front());
    return results;
  }

  ExactSum Sum(const ArrayView& values) override {
    const ExactSum right = inner_->Sum(values);
    if (stage_ != "exact-sum") return right;
    ExactSum wrong;
    wrong.Add(BitCast<double>(BitCast<uint64_t>(right.Round()) ^ 1));
    return wrong;
  }

  size_t ColumnsAtOnce() const override { return inner_->ColumnsAtOnce(); }

  std::unique_ptr<Distributions> Sort(const Dataset& dataset, Range columns) override {
    std::unique_ptr<Distributions> sorted = inner_->Sort(dataset, columns);
    if (stage_ != "cuts") return sorted;
    return std::make_unique<FaultyDistributions>(std::move(sorted));
  }

  std::unique_ptr<Workspace> Bin(const Dataset& dataset, const Cuts& cuts,
                                 size_t outputs) override {
    return std::make_unique<FaultyWorkspace>(inner_->Bin(dataset, cuts, outputs), stage_);
  }

 private:
  std::unique_ptr<Backend> inner_;
  std::string stage_;
};

}  // namespace

std::unique_ptr<Backend> WithFault(std::unique_ptr<Backend> inner, std::string_view stage) {
  return std::make_unique<FaultyBackend>(std::move(inner), stage);
}

}  // namespace reproboost
