#include "src/backend/cuda/device_labels.h"

#include <utility>
#include <variant>
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/sorted_columns.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

__global__ void LabelRangeKernel(RowView data, LabelRange range, size_t classes,
                                 uint32_t* has_outlier) {
  for (size_t i = ThreadIndex(); i < data.targets * data.count; i += ThreadCount()) {
    if (!IsInRange(data.labels[i], range, classes)) atomicMax(has_outlier, 1U);
  }
}

struct LabelTerms {
  LabelTerm term;
  RowView data;

  __device__ double operator()(size_t row) const { return term.Of(data, row); }
};

struct ClassTerms {
  size_t own_class;
  RowView data;

  __device__ double operator()(size_t row) const {
    return static_cast<size_t>(data.Label(0, row)) == own_class ? data.Weight(row) : 0;
  }
};

template <typename ChosenLoss>
struct GradientTerms {
  ChosenLoss loss;
  float margin;
  size_t target;
  bool of_hessians;
  RowView data;

  __device__ double operator()(size_t row) const {
    const GradientPair pair = GradientAt(loss, margin, data.Label(target, row), data.Weight(row));
    return of_hessians ? pair.h : pair.g;
  }
};

// Where a label is at fault, the host's pass follows, to name its row.
class DeviceLabels final : public LabelPasses {
 public:
  DeviceLabels(const Device& device, const RowData& data, ResidentRows rows)
      : LabelPasses(data), device_(device), rows_(std::move(rows)) {}

  std::optional<size_t> FirstOutside(LabelRange range, size_t classes) override {
    const Device::Scope scope(device_);
    DeviceBuffer<uint32_t> flag(device_);
    device_.Launch("check labels", LabelRangeKernel,
                   device_.ThreadEach(rows_->targets * rows_->count), *rows_, range, classes,
                   flag.Zeros(1));
    return flag.Download(1).front() == 0 ? std::nullopt : LabelPasses::FirstOutside(range, classes);
  }

  ExactSum Sum(const LabelTerm& term) override {
    const Device::Scope scope(device_);
    return SumTerms(device_, "sum labels", rows_->count, LabelTerms{term, *rows_}, words_);
  }

  std::array<ExactSum, 2> SumGradients(const Loss& loss, size_t target, float margin) override {
    const Device::Scope scope(device_);
    const auto sum = [&](bool of_hessians) {
      return std::visit(
          [&]<typename ChosenLoss>(ChosenLoss chosen) {
            const GradientTerms<ChosenLoss> terms{chosen, margin, target, of_hessians, *rows_};
            return SumTerms(device_, "sum gradients", rows_->count, terms, words_);
          },
          loss);
    };
    const std::array sums = {sum(false), sum(true)};
    return sums[0].IsFinite() && sums[1].IsFinite()
               ? sums
               : LabelPasses::SumGradients(loss, target, margin);
  }

  std::vector<ExactSum> ClassWeights(size_t classes) override {
    const Device::Scope scope(device_);
    words_.Zeros(classes);
    for (size_t k = 0; k < classes; ++k) {
      AddTerms(device_, "weigh a class", rows_->count, ClassTerms{k, *rows_}, words_.data() + k);
    }
    std::vector<ExactSum> weights;
    for (const ExactSum::Words& words : words_.Download(classes))
      weights.push_back(SumOfWords(words));
    return weights;
  }

  std::unique_ptr<LocalDistributions> Sort(size_t target) override {
    const Device::Scope scope(device_);
    RowView rows = *rows_;
    rows.labels += target * rows.count;
    return SortColumns(device_, CollectLabels(device_, rows));
  }

 private:
  const Device& device_;
  ResidentRows rows_;
  DeviceBuffer<ExactSum::Words> words_{device_};
};

}  // namespace

std::unique_ptr<LabelPasses> MakeLabelPasses(const Device& device, const RowData& data,
                                             ResidentRows rows) {
  return std::make_unique<DeviceLabels>(device, data, std::move(rows));
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
