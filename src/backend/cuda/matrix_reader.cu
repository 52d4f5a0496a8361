#include "src/backend/cuda/matrix_reader.h"

#include <type_traits>

#include "src/backend/cuda/threads.h"
#include "src/data/canonical.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// A thread takes this many columns of a row, which in C order share a sector of the cache.
constexpr size_t kRunColumns = 8;

template <typename Element>
__device__ Element CellOf(const DeviceMatrix& matrix, size_t row, size_t column) {
  return *reinterpret_cast<const Element*>(static_cast<const char*>(matrix.data) +
                                           static_cast<ptrdiff_t>(row) * matrix.row_stride +
                                           static_cast<ptrdiff_t>(column) * matrix.column_stride);
}

template <typename Element>
__global__ void GatherKernel(DeviceMatrix matrix, Range rows, Range columns, float missing,
                             const float* weights, float* out) {
  const size_t tasks = rows.size() * columns.ChunkCount(kRunColumns);
  for (size_t task = ThreadIndex(); task < tasks; task += ThreadCount()) {
    const size_t row = rows.begin + task % rows.size();
    const Range run = columns.Chunk(kRunColumns, task / rows.size());
    const bool is_hidden = weights != nullptr && weights[row] == 0;
    for (size_t column = run.begin; column < run.end; ++column) {
      const auto raw = static_cast<float>(CellOf<Element>(matrix, row, column));
      out[(column - columns.begin) * rows.size() + (row - rows.begin)] =
          is_hidden ? MissingValue() : Canonical(raw, missing);
    }
  }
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

template <typename Element>
__global__ void SurveyKernel(DeviceMatrix matrix, float missing, const float* weights,
                             SurveyView survey) {
  const Range columns{0, matrix.columns};
  const size_t tasks = matrix.rows * columns.ChunkCount(kRunColumns);
  for (size_t task = ThreadIndex(); task < tasks; task += ThreadCount()) {
    const size_t row = task % matrix.rows;
    if (weights != nullptr && weights[row] == 0) continue;
    const Range run = columns.Chunk(kRunColumns, task / matrix.rows);
    for (size_t column = run.begin; column < run.end; ++column) {
      if (!IsWatched<Element>(survey.watch[column])) continue;
      const auto raw = CellOf<Element>(matrix, row, column);
      const float value = Canonical(static_cast<float>(raw), missing);
      if (!IsNan(value)) survey.Note(column, value, ResidualOf(raw, value), RaiseOnDevice());
    }
  }
}

}  // namespace

MatrixReader::MatrixReader(const Device& device, const DeviceMatrix& matrix, float missing,
                           std::span<const float> hiding_weights)
    : device_(device), matrix_(matrix), missing_(missing) {
  if (matrix.ordinal != device.ordinal()) {
    Reject("the data is on cuda:", matrix.ordinal, ", but the device is cuda:", device.ordinal(),
           "; move the data, or set device=cuda:", matrix.ordinal);
  }
  weights_.Upload(hiding_weights);
}

void MatrixReader::Survey(ResidualSurvey& survey) const {
  VisitElementType(matrix_.type, [&]<typename Element>(Element /*zero*/) {
    if constexpr (kIsWide<Element> && !std::is_same_v<Element, long double>) {
      DeviceBuffer<Watch> watch;
      DeviceBuffer<uint64_t> starts;
      DeviceBuffer<float> values;
      DeviceBuffer<int64_t> extremes;
      const SurveyView view{watch.Upload(survey.watch), starts.Upload(survey.starts),
                            values.Upload(survey.values), extremes.Upload(survey.extremes)};
      device_.Launch(SurveyKernel<Element>,
                     device_.ThreadEach(matrix_.rows * CeilDiv(matrix_.columns, kRunColumns)),
                     matrix_, missing_, weights_.data(), view);
      survey.extremes = Download(view.extremes, survey.extremes.size());
    }
  });
}

DeviceDenseTile MatrixReader::Read(Range rows, Range columns) {
  const size_t size = rows.size() * columns.size();
  VisitElementType(matrix_.type, [&]<typename Element>(Element /*zero*/) {
    if constexpr (std::is_same_v<Element, long double>) {
      Reject("a GPU cannot read long double");
    } else {
      if ((reinterpret_cast<uintptr_t>(matrix_.data) | matrix_.row_stride | matrix_.column_stride) %
              sizeof(Element) !=
          0) {
        Reject("data on a GPU must be aligned to the size of its elements");
      }
      device_.Launch(GatherKernel<Element>,
                     device_.ThreadEach(rows.size() * columns.ChunkCount(kRunColumns)), matrix_,
                     rows, columns, missing_, weights_.data(), values_.EnsureSize(size));
    }
  });
  return {rows, size, values_.data()};
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
