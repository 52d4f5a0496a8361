#include "src/backend/cuda/matrix_reader.h"

#include <vector>
#include "src/backend/cuda/elements.h"
#include "src/data/canonical.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// A thread takes this many columns of a row, which in C order share a sector of the cache.
constexpr size_t kRunColumns = 8;

struct Source {
  const ArrayView* columns;
  float missing;
  const float* hiding_weights;

  __device__ bool IsHidden(size_t row, size_t column) const {
    return (hiding_weights != nullptr && hiding_weights[row] == 0) ||
           IsMasked(columns[column], row);
  }
};

template <typename Visit>
__device__ void ForEachCell(Range rows, Range columns, Visit visit) {
  const size_t tasks = rows.size() * columns.ChunkCount(kRunColumns);
  for (size_t task = ThreadIndex(); task < tasks; task += ThreadCount()) {
    const Range run = columns.Chunk(kRunColumns, task / rows.size());
    const size_t row = rows.begin + task % rows.size();
    for (size_t column = run.begin; column < run.end; ++column) visit(row, column);
  }
}

LaunchShape ShapeForCells(const Device& device, Range rows, Range columns) {
  return device.ThreadEach(rows.size() * columns.ChunkCount(kRunColumns));
}

__global__ void GatherKernel(Source source, Range rows, Range columns, const size_t* starts,
                             const float* recodings, float* out) {
  ForEachCell(rows, columns, [&](size_t row, size_t column) {
    float value = source.IsHidden(row, column)
                      ? MissingValue()
                      : Canonical(ElementAs<float>(source.columns[column], row), source.missing);
    const size_t codes = starts[column + 1] - starts[column];
    if (codes != 0 && !IsNan(value)) {
      value = IsCodeOrMissing(value, codes) ? recodings[starts[column] + static_cast<size_t>(value)]
                                            : -1;
    }
    out[(column - columns.begin) * rows.size() + (row - rows.begin)] = value;
  });
}

// A word soon has its last value. A stale read of it only costs an atomic that changes nothing.
struct RaiseOnDevice {
  __device__ void operator()(int64_t* word, int64_t key) const {
    using Word = long long;  // NOLINT(google-runtime-int): the type that CUDA has it for.
    if (*static_cast<volatile int64_t*>(word) < key) {
      atomicMax(reinterpret_cast<Word*>(word), static_cast<Word>(key));
    }
  }
};

__global__ void SurveyKernel(Source source, Range rows, Range columns, SurveyView survey) {
  ForEachCell(rows, columns, [&](size_t row, size_t column) {
    if (survey.watch[column] == Watch::kNothing || source.IsHidden(row, column)) return;
    VisitElement(source.columns[column], row, [&]<typename Element>(Element raw) {
      if constexpr (kIsWide<Element>) {
        const float value = Canonical(static_cast<float>(raw), source.missing);
        if (IsNan(value) || !IsWatched<Element>(survey.watch[column])) return;
        survey.Note(column, value, ResidualOf(raw, value), RaiseOnDevice());
      }
    });
  });
}

}  // namespace

MatrixReader::MatrixReader(const Device& device, const DeviceMatrix& matrix, const ReadRules& rules,
                           const RowData* hiding)
    : device_(device), rows_(matrix.rows), missing_(rules.missing) {
  if (matrix.ordinal != device.ordinal()) {
    Reject("the data is on cuda:", matrix.ordinal, ", but the device is cuda:", device.ordinal(),
           "; move the data, or set device=cuda:", matrix.ordinal);
  }
  if (hiding != nullptr && hiding->weighted_rows() < rows_) hiding_ = RowsOn(device, *hiding);
  std::vector<size_t> starts = {0};
  std::vector<float> codes;
  for (size_t column = 0; column < matrix.columns.size(); ++column) {
    if (column < rules.recodings.size()) {
      codes.insert(codes.end(), rules.recodings[column].begin(), rules.recodings[column].end());
    }
    starts.push_back(codes.size());
  }
  columns_.Upload(matrix.columns);
  recoding_starts_.Upload(starts);
  recodings_.Upload(codes);
}

void MatrixReader::Survey(ResidualSurvey& survey) const {
  DeviceBuffer<Watch> watch(device_);
  DeviceBuffer<uint64_t> starts(device_);
  DeviceBuffer<float> values(device_);
  DeviceBuffer<int64_t> extremes(device_);
  const SurveyView view{watch.Upload(survey.watch), starts.Upload(survey.starts),
                        values.Upload(survey.values), extremes.Upload(survey.extremes)};
  const Range rows{0, rows_};
  const Range columns{0, columns_.size()};
  device_.Launch("look for merged values", SurveyKernel, ShapeForCells(device_, rows, columns),
                 {columns_.data(), missing_, hiding_weights()}, rows, columns, view);
  survey.extremes = extremes.Download(survey.extremes.size());
}

DeviceDenseTile MatrixReader::Read(Range rows, Range columns) {
  const size_t size = rows.size() * columns.size();
  device_.Launch("read features", GatherKernel, ShapeForCells(device_, rows, columns),
                 {columns_.data(), missing_, hiding_weights()}, rows, columns,
                 recoding_starts_.data(), recodings_.data(), values_.EnsureSize(size));
  return {rows, size, values_.data()};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
