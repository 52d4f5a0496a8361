#include "src/backend/cuda/device_features.h"

#include <utility>
#include <vector>
#include "src/backend/cuda/matrix_reader.h"
#include "src/backend/cuda/warp.h"
#include "src/data/canonical.h"
#include "src/data/cells.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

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
  longest = ReduceToFirstLane(longest, Highest());
  if (Lane() == 0) atomicMax(job.longest_row, static_cast<uint32_t>(longest));
}

// Each call has a Device of its own, as a dataset may be shared between threads.
class DeviceFeatures final : public BatchSource {
 public:
  DeviceFeatures(DeviceMatrix matrix, const LaunchGeometry& geometry)
      : matrix_(std::move(matrix)), geometry_(geometry) {}

  const DeviceMatrix* on_device() const override { return &matrix_; }

  std::optional<Census> CountInPlace(const ReadRules& rules, const RowData& rows) const override {
    const size_t width = matrix_.columns.size();
    std::vector<uint32_t> counts;
    WithReader(rules, &rows, [&](const Device& device, MatrixReader& reader) {
      DeviceBuffer<uint8_t> flags(device);
      DeviceBuffer<uint32_t> counters(device);
      uint32_t* absent = counters.Zeros(width + 2);
      const CountJob job{flags.Upload(Cells(*rules.schema).is_categorical), reader.hiding_weights(),
                         absent, absent + width, absent + width + 1};
      // As on the host, a bad value is refused in a hidden row too.
      MatrixReader(device, matrix_, rules, nullptr)
          .ForEachTile({0, width}, [&](DeviceDenseTile tile) {
            device.Launch("count values", CountKernel, device.ThreadEach(tile.rows.size()), tile,
                          job);
          });
      counts = counters.Download(width + 2);
    });

    if (counts[width + 1] != 0) return std::nullopt;
    Census census;
    census.longest_row = counts[width];
    for (size_t column = 0; column < width; ++column) {
      census.column_entries.push_back(matrix_.rows - counts[column]);
    }
    return census;
  }

  bool SurveyInPlace(const ReadRules& rules, const RowData& rows,
                     ResidualSurvey& survey) const override {
    WithReader(rules, &rows,
               [&](const Device& /*device*/, MatrixReader& reader) { reader.Survey(survey); });
    return true;
  }

  void ForEach(const std::function<void(const Batch&)>& visit) const override {
    const ReadRules as_given{MissingValue(), {}, nullptr, {}};
    WithReader(as_given, nullptr, [&](const Device& device, MatrixReader& reader) {
      reader.ForEachTile({0, matrix_.columns.size()}, [&](DeviceDenseTile tile) {
        const std::vector<float> values = device.Download(tile.values, tile.size);
        DenseBatch batch{tile.rows.size(), {}};
        for (size_t first = 0; first < values.size(); first += batch.rows) {
          batch.columns.push_back(ArrayView::Of(std::span(values).subspan(first, batch.rows)));
        }
        visit(batch);
      });
    });
  }

 private:
  template <typename Work>
  void WithReader(const ReadRules& rules, const RowData* hiding, Work work) const {
    const Context context(1);
    const Device device(context, matrix_.ordinal, geometry_);
    const Device::Scope scope(device);
    MatrixReader reader(device, matrix_, rules, hiding);
    work(device, reader);
  }

  DeviceMatrix matrix_;
  LaunchGeometry geometry_;
};

}  // namespace

std::shared_ptr<const BatchSource> FeaturesOnDevice(DeviceMatrix matrix,
                                                    const LaunchGeometry& geometry) {
  return std::make_shared<DeviceFeatures>(std::move(matrix), geometry);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
