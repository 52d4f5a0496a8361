#include "src/backend/cuda/matrix_reader.h"

#include <type_traits>

#include "src/backend/cuda/threads.h"
#include "src/data/canonical.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// A thread takes this many columns of a row, which in C order share a sector of the cache.
constexpr size_t kRunColumns = 8;

template <typename Element>
__global__ void GatherKernel(DeviceMatrix matrix, Range rows, Range columns, float missing,
                             const float* weights, float* out) {
  const size_t tasks = rows.size() * columns.ChunkCount(kRunColumns);
  for (size_t task = ThreadIndex(); task < tasks; task += ThreadCount()) {
    const size_t row = rows.begin + task % rows.size();
    const Range run = columns.Chunk(kRunColumns, task / rows.size());
    const bool is_hidden = weights != nullptr && weights[row] == 0;
    const char* cells =
        static_cast<const char*>(matrix.data) + static_cast<ptrdiff_t>(row) * matrix.row_stride;
    for (size_t column = run.begin; column < run.end; ++column) {
      const auto raw = static_cast<float>(*reinterpret_cast<const Element*>(
          cells + static_cast<ptrdiff_t>(column) * matrix.column_stride));
      out[(column - columns.begin) * rows.size() + (row - rows.begin)] =
          is_hidden ? MissingValue() : Canonical(raw, missing);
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
