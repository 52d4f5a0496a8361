#include "tests/support/faulty_backend.h"

#include <string>
#include <utility>

namespace reproboost {
namespace {

void FlipLowestBit(float& value) { value = BitCast<float>(BitCast<uint32_t>(value) ^ 1); }

class FaultyDistributions final : public LocalDistributions {
 public:
  explicit FaultyDistributions(std::unique_ptr<LocalDistributions> inner)
      : inner_(std::move(inner)) {}

  std::vector<ColumnTotal> Totals() override { return inner_->Totals(); }

  std::vector<uint64_t> WeightsBelow(std::span<const KeyQuery> queries) override {
    return inner_->WeightsBelow(queries);
  }

  std::vector<RankedValue> Select(std::span<const RankQuery> queries) override {
    std::vector<RankedValue> values = inner_->Select(queries);
    FlipLowestBit(values.front().value);
    return values;
  }

 private:
  std::unique_ptr<LocalDistributions> inner_;
};

// Passes on what no fault touches.
template <typename Interface>
class Relay : public Interface {
 public:
  Relay(std::unique_ptr<Interface> inner, std::string stage)
      : inner_(std::move(inner)), stage_(std::move(stage)) {}

  size_t rows() const override { return inner_->rows(); }
  void SetMargins(size_t output, std::span<const float> margins) override {
    inner_->SetMargins(output, margins);
  }
  void FillMargins(size_t output, float margin) override { inner_->FillMargins(output, margin); }
  void UseBaseMargins(size_t output) override { inner_->UseBaseMargins(output); }
  std::vector<float> ReadMargins(size_t output) override { return inner_->ReadMargins(output); }
  const float* MarginsInPlace() override { return inner_->MarginsInPlace(); }
  ExactSum SumTerms(const Term& term) override { return inner_->SumTerms(term); }
  void ComputeGradients(const Loss& loss, size_t output, size_t target) override {
    inner_->ComputeGradients(loss, output, target);
  }
  void SetGradients(size_t output, std::span<const float> g, std::span<const float> h) override {
    inner_->SetGradients(output, g, h);
  }
  RowGradients ReadGradients(size_t output) override { return inner_->ReadGradients(output); }
  GradientJob JobFor(size_t output, size_t target) override {
    return inner_->JobFor(output, target);
  }
  void MixTrees(std::span<const MixedTree> trees, bool restarts) override {
    inner_->MixTrees(trees, restarts);
  }
  void AddMix(int exponent) override { inner_->AddMix(exponent); }
  ExponentVotes CountExponents(size_t output) override { return inner_->CountExponents(output); }

 protected:
  Interface& inner() const { return *inner_; }
  const std::string& stage() const { return stage_; }

 private:
  std::unique_ptr<Interface> inner_;
  std::string stage_;
};

class FaultyWorkspace final : public Relay<Workspace> {
 public:
  using Relay::Relay;

  std::vector<BinIndex> ReadCodes(size_t column) override {
    std::vector<BinIndex> codes = inner().ReadCodes(column);
    if (stage() == "bins" && column == 1) codes.back() ^= 1;
    return codes;
  }

  RowGradients ReadGradients(size_t output) override {
    RowGradients gradients = inner().ReadGradients(output);
    if (stage() == "gradients") FlipLowestBit(gradients.h.back());
    return gradients;
  }

  std::vector<LimbSum> ReadHistogram(HistogramId histogram) override {
    std::vector<LimbSum> sums = inner().ReadHistogram(histogram);
    if (stage() == "histogram" && histogram == 1) sums.front().g ^= 1;
    return sums;
  }

  LevelResult SplitLevel(const Level& level, const SplitParams& params) override {
    Level asked = level;
    if (stage() == "partition") ++asked.parents.back().rule.boundary;
    LevelResult result = inner().SplitLevel(asked, params);
    if (stage() == "split" && !result.splits.empty()) {
      FlipLowestBit(result.splits.back().candidate.gain);
    }
    return result;
  }

  // Only a whole training carries one tree's leaves into the next tree's gradients.
  void ComputeGradients(const Loss& loss, size_t output, size_t target) override {
    if (stage() == "model" && has_leaves_) {
      std::vector<float> margins = inner().ReadMargins(0);
      margins.back() = -margins.back();
      inner().SetMargins(0, margins);
    }
    inner().ComputeGradients(loss, output, target);
  }

  void AddTree(size_t output, const BinnedTree& latest) override {
    has_leaves_ = true;
    inner().AddTree(output, latest);
  }

  const BinLayout& layout() const override { return inner().layout(); }
  void SetColumnPolicies(std::span<const ColumnPolicy> policies) override {
    inner().SetColumnPolicies(policies);
  }
  void MakeRowKeys(std::span<const uint32_t> ranks, QueryOrder order) override {
    inner().MakeRowKeys(ranks, order);
  }
  const uint64_t* RowKeysInPlace() override { return inner().RowKeysInPlace(); }
  std::vector<GradientSum> StartVectorTree(std::span<const Grid> grids, RowSample sample) override {
    return inner().StartVectorTree(grids, sample);
  }
  std::vector<LimbSum> SumByLeaf(const BinnedTree& latest, size_t output, const Grid& grid,
                                 RowSample sample) override {
    return inner().SumByLeaf(latest, output, grid, sample);
  }
  GradientSum StartTree(size_t output, const Grid& grid, RowSample sample) override {
    return inner().StartTree(output, grid, sample);
  }
  NodeSplit SearchRoot(const SplitQuery& root, const SplitParams& params) override {
    return inner().SearchRoot(root, params);
  }
  std::vector<RowIndex> ReadRowOrder(size_t depth) override { return inner().ReadRowOrder(depth); }
  std::vector<uint32_t> ReadLeaves(const BinnedTree& latest) override {
    return inner().ReadLeaves(latest);
  }

 private:
  bool has_leaves_ = false;
};

class FaultyValueTable final : public Relay<ValueTable> {
 public:
  using Relay::Relay;

  void AddTrees(std::span<const FlatTree> trees) override {
    if (stage() != "evaluation") return inner().AddTrees(trees);
    std::vector<FlatTree> wrong(trees.begin(), trees.end());
    FlatNode& root = wrong.front().nodes.front();
    root.missing_left ^= true;
    std::swap(root.left, root.right);
    inner().AddTrees(wrong);
  }

  std::vector<LimbSum> SumByLeaf(const FlatTree& tree, const Grid& grid) override {
    std::vector<LimbSum> sums = inner().SumByLeaf(tree, grid);
    if (stage() == "update") sums.back().g ^= int64_t{1} << 28;
    return sums;
  }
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

  GroupLimits Limits() const override { return inner_->Limits(); }

  std::unique_ptr<LocalDistributions> Sort(const Dataset& dataset, Range columns) override {
    std::unique_ptr<LocalDistributions> sorted = inner_->Sort(dataset, columns);
    if (stage_ != "cuts") return sorted;
    return std::make_unique<FaultyDistributions>(std::move(sorted));
  }

  Fingerprints Fingerprint(const Dataset& dataset, std::span<const uint32_t> ranks) override {
    return inner_->Fingerprint(dataset, ranks);
  }

  std::unique_ptr<QueryRanker> RankerOf(QueryTable table) override {
    return inner_->RankerOf(std::move(table));
  }
  std::unique_ptr<RiskSets> RiskSetsOf(const RowData& data) override {
    return inner_->RiskSetsOf(data);
  }
  std::unique_ptr<GradientEditor> MakeEditor() override { return inner_->MakeEditor(); }

  std::vector<float> Predict(const Dataset& dataset, std::span<const FlatTree> trees,
                             std::span<const float> intercepts) override {
    return inner_->Predict(dataset, trees.subspan(stage_ == "prediction" ? 1 : 0), intercepts);
  }

  std::unique_ptr<LabelPasses> PassesOver(const RowData& data) override {
    return inner_->PassesOver(data);
  }

  std::unique_ptr<ValueTable> LoadValues(const Dataset& dataset, size_t outputs) override {
    return std::make_unique<FaultyValueTable>(inner_->LoadValues(dataset, outputs), stage_);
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
