#include "src/backend/cuda/device_features.h"

#include <memory>

#include "src/backend/cuda/matrix_reader.h"
#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/warp.h"
#include "src/data/canonical.h"
#include "src/data/row_hash.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

std::vector<uint8_t> CategoricalFlags(const Schema& schema) {
  std::vector<uint8_t> flags(schema.columns);
  for (size_t column = 0; column < flags.size(); ++column) {
    flags[column] = schema.IsCategorical(column) ? 1 : 0;
  }
  return flags;
}

struct CountJob {
  const uint8_t* is_categorical;
  const float* weights;  // Null if none is zero.
  uint32_t* absent;      // By column. Most tables have few, and so take few atomics.
  uint32_t* longest_row;
  uint32_t* has_bad_value;
};

// A warp takes neighbouring rows.
__global__ void CountKernel(DeviceDenseTile tile, CountJob job) {
  const size_t height = tile.rows.size();
  uint64_t longest = 0;
  for (size_t i = ThreadIndex(); i - Lane() < height; i += ThreadCount()) {
    const bool is_row = i < height;
    const bool counts = is_row && (job.weights == nullptr || job.weights[tile.rows.begin + i] != 0);
    uint64_t length = 0;
    for (size_t column = 0; column * height < tile.size; ++column) {
      const float value = is_row ? tile.values[column * height + i] : 0;
      if (job.is_categorical[column] != 0 ? !IsCodeOrMissing(value) : IsInfinite(value)) {
        atomicMax(job.has_bad_value, 1U);
      }
      const bool is_present = counts && !IsNan(value);
      length += is_present ? 1 : 0;
      const unsigned absent = __ballot_sync(kWholeWarp, is_row && !is_present);
      if (Lane() == 0 && absent != 0) {
        atomicAdd(&job.absent[column], static_cast<uint32_t>(__popc(absent)));
      }
    }
    longest = length > longest ? length : longest;
  }
  longest = ReduceToFirstLane(longest, [](uint64_t a, uint64_t b) { return a > b ? a : b; });
  if (Lane() == 0) atomicMax(job.longest_row, static_cast<uint32_t>(longest));
}

// Codes on a device have no dictionary, and so are their own values.
struct DeviceCells {
  const uint32_t* ranks;
  const uint8_t* is_categorical;

  __device__ uint64_t Of(size_t column, uint32_t rank, float value) const {
    return PlainCell(is_categorical[column] != 0, rank, value);
  }
};

__global__ void HashKernel(DeviceDenseTile tile, DeviceCells cells, SetHash* hashes) {
  const size_t height = tile.rows.size();
  for (size_t i = ThreadIndex(); i < height; i += ThreadCount()) {
    SetHash hash{};
    for (size_t column = 0; column * height < tile.size; ++column) {
      const float value = tile.values[column * height + i];
      if (!IsNan(value)) hash.Add(cells.Of(column, cells.ranks[column], value));
    }
    hashes[tile.rows.begin + i] = hash;
  }
}

// A warp takes neighbouring rows.
__global__ void FingerprintKernel(DeviceDenseTile tile, DeviceCells cells, uint64_t* by_row,
                                  uint64_t* by_column) {
  const size_t height = tile.rows.size();
  for (size_t i = ThreadIndex(); i - Lane() < height; i += ThreadCount()) {
    uint64_t row_sum = 0;
    for (size_t column = 0; column * height < tile.size; ++column) {
      const float value = i < height ? tile.values[column * height + i] : MissingValue();
      const uint64_t fingerprint = IsNan(value) ? 0 : CellFingerprint(cells.Of(column, 0, value));
      row_sum += fingerprint * RankFactor(cells.ranks[column]);
      const uint64_t sum = ReduceToFirstLane(fingerprint, Plus());
      auto* total = reinterpret_cast<int64_t*>(&by_column[column]);
      if (Lane() == 0) AtomicAdd(total, static_cast<int64_t>(sum));
    }
    if (i < height) by_row[tile.rows.begin + i] = row_sum;
  }
}

template <typename... Outputs>
void LaunchOnCells(void (*kernel)(DeviceDenseTile, DeviceCells, Outputs*...), const Device& device,
                   const Dataset& dataset, std::span<const uint32_t> ranks, Outputs*... outputs) {
  DeviceBuffer<uint32_t> device_ranks;
  DeviceBuffer<uint8_t> flags;
  const DeviceCells cells{device_ranks.Upload(ranks),
                          flags.Upload(CategoricalFlags(dataset.schema()))};
  const ReadRules rules = dataset.Rules();
  MatrixReader(device, *dataset.on_device(), rules.missing, rules.weights)
      .ForEachTile({0, dataset.columns()}, [&](DeviceDenseTile tile) {
        device.Launch(kernel, device.ThreadEach(tile.rows.size()), tile, cells, outputs...);
      });
}

class DeviceFeatures final : public BatchSource {
 public:
  DeviceFeatures(const DeviceMatrix& matrix, const LaunchGeometry& geometry)
      : matrix_(matrix), device_(context_, matrix.ordinal, geometry) {
    const Device::Scope scope(device_);
    // The caller may still be filling it, on any stream.
    Check(cudaDeviceSynchronize(), "finish the work before ours");
  }

  const DeviceMatrix* on_device() const override { return &matrix_; }

  std::optional<Census> CountInPlace(const ReadRules& rules) const override {
    if (!rules.recodings.empty())
      Reject("data on a GPU can have category codes, but no categories");
    const Device::Scope scope(device_);
    const size_t width = matrix_.columns;
    DeviceBuffer<uint8_t> flags;
    DeviceBuffer<float> weights;
    DeviceBuffer<uint32_t> counters;
    uint32_t* absent = counters.Zeros(width + 2);
    const CountJob job{flags.Upload(CategoricalFlags(*rules.schema)), weights.Upload(rules.weights),
                       absent, absent + width, absent + width + 1};
    MatrixReader(device_, matrix_, rules.missing)
        .ForEachTile({0, width}, [&](DeviceDenseTile tile) {
          device_.Launch(CountKernel, device_.ThreadEach(tile.rows.size()), tile, job);
        });

    const std::vector<uint32_t> counts = Download(absent, width + 2);
    if (counts[width + 1] != 0) return std::nullopt;
    Census census;
    census.longest_row = counts[width];
    for (size_t column = 0; column < width; ++column) {
      census.column_entries.push_back(matrix_.rows - counts[column]);
    }
    return census;
  }

  bool SurveyInPlace(const ReadRules& rules, ResidualSurvey& survey) const override {
    const Device::Scope scope(device_);
    MatrixReader(device_, matrix_, rules.missing, rules.weights).Survey(survey);
    return true;
  }

  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    const Device::Scope scope(device_);
    MatrixReader(device_, matrix_, MissingValue())
        .ForEachTile({0, matrix_.columns}, [&](DeviceDenseTile tile) {
          const std::vector<float> values = Download(tile.values, tile.size);
          DenseBatch batch{tile.rows.size(), {}};
          for (size_t first = 0; first < values.size(); first += batch.rows) {
            batch.columns.push_back(ArrayView::Of(std::span(values).subspan(first, batch.rows)));
          }
          visit(batch);
        });
  }

 private:
  DeviceMatrix matrix_;
  Context context_{1};
  Device device_;
};

}  // namespace

std::shared_ptr<const BatchSource> BorrowFeatures(DeviceMatrix matrix,
                                                  const LaunchGeometry& geometry) {
  if (matrix.rows != 0 && matrix.columns != 0) matrix.ordinal = OrdinalOf(matrix.data);
  return std::make_shared<DeviceFeatures>(matrix, geometry);
}

std::vector<SetHash> HashDeviceFeatures(const Device& device, const Dataset& dataset,
                                        std::span<const uint32_t> ranks) {
  const DeviceBuffer<SetHash> hashes(dataset.rows());
  LaunchOnCells(HashKernel, device, dataset, ranks, hashes.data());
  return Download(hashes.data(), hashes.size());
}

FeatureFingerprints FingerprintDeviceFeatures(const Device& device, const Dataset& dataset,
                                              std::span<const uint32_t> ranks) {
  const DeviceBuffer<uint64_t> by_row(dataset.rows());
  DeviceBuffer<uint64_t> by_column;
  LaunchOnCells(FingerprintKernel, device, dataset, ranks, by_row.data(),
                by_column.Zeros(ranks.size()));
  return {Download(by_row.data(), by_row.size()), Download(by_column.data(), ranks.size())};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
