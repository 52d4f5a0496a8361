#include "src/backend/cuda/curves.h"

#include <array>
#include "src/backend/cuda/exact_terms.h"
#include "src/backend/cuda/warp.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// Running sums of units need 94 bits. Those of each side's low and high 31 bits fit 64, so four
// *planes* of all rows follow one another through one scan.
constexpr size_t kPlanes = 4;
constexpr int kPlaneBits = 31;

__device__ CurveGrid GridOf(const Curves::Result& result) {
  return {{CurveGrid::ExponentFor(BitCast<float>(result.largest.positive)),
           CurveGrid::ExponentFor(BitCast<float>(result.largest.negative))}};
}

// A row of weight zero adds a point that repeats the one before, and so no area.
__global__ void ScoreRowsKernel(CurveJob job, uint32_t* places, uint64_t* amounts,
                                Curves::Result* result) {
  const size_t rows = job.rows.data.count;
  CurveSides<uint32_t> largest;
  for (size_t row = ThreadIndex(); row < rows; row += ThreadCount()) {
    places[row] =
        CurvePlace(RowPredictions(job.link, job.margins + row, rows, job.outputs)[job.rows.output]);
    const CurveSides<float> own = job.rows.Amounts(row);
    const CurveSides<uint32_t> bits{BitCast<uint32_t>(own.positive),
                                    BitCast<uint32_t>(own.negative)};
    amounts[row] = uint64_t{bits.negative} << 32 | bits.positive;
    largest = {Highest()(largest.positive, bits.positive),
               Highest()(largest.negative, bits.negative)};
  }
  const uint32_t positive = ReduceToFirstLane(largest.positive, Highest());
  const uint32_t negative = ReduceToFirstLane(largest.negative, Highest());
  if (Lane() != 0) return;
  atomicMax(&result->largest.positive, positive);
  atomicMax(&result->largest.negative, negative);
}

__global__ void CurveUnitsKernel(const uint64_t* amounts, size_t rows, const Curves::Result* result,
                                 uint64_t* planes) {
  constexpr uint64_t kLowBits = (uint64_t{1} << kPlaneBits) - 1;
  const CurveGrid grid = GridOf(*result);
  for (size_t i = ThreadIndex(); i < rows; i += ThreadCount()) {
    const CurveSides<int64_t> units =
        grid.UnitsOf({BitCast<float>(static_cast<uint32_t>(amounts[i])),
                      BitCast<float>(static_cast<uint32_t>(amounts[i] >> 32))});
    planes[i] = units.positive & kLowBits;
    planes[rows + i] = units.positive >> kPlaneBits;
    planes[2 * rows + i] = units.negative & kLowBits;
    planes[3 * rows + i] = units.negative >> kPlaneBits;
  }
  if (ThreadIndex() == 0) planes[kPlanes * rows] = 0;
}

// The last of the rows with one score takes their strip.
struct Strips {
  Curve curve;
  size_t rows;
  const uint32_t* places;
  const uint64_t* sums;
  Curves::Result* result;

  __device__ CurvePoint PointAfter(size_t count) const {
    const auto plane = [&](size_t index) {
      return Int128{sums[index * rows + count] - sums[index * rows]};
    };
    return GridOf(*result).PointOf(
        {plane(0) + (plane(1) << kPlaneBits), plane(2) + (plane(3) << kPlaneBits)});
  }

  __device__ double operator()(size_t i) const {
    if (i + 1 < rows && places[i + 1] == places[i]) return 0;
    const CurvePoint all = PointAfter(rows);
    if (i + 1 == rows) result->all = all;
    if (!HasBothSides(all)) return 0;
    const bool is_tied = i > 0 && places[i - 1] == places[i];
    const size_t first =
        is_tied ? PartitionPoint({0, i}, [&](size_t j) { return places[j] < places[i]; }) : i;
    return StripArea(curve, PointAfter(first), PointAfter(i + 1), all);
  }
};

}  // namespace

std::vector<CurveArea> Curves::Measure(CurveJob job) {
  const size_t rows = job.rows.data.count;
  const size_t count = job.rows.classes > 0 ? job.rows.classes : job.rows.data.targets;
  uint32_t* places = places_.EnsureSize(2 * rows);  // As they come, and then sorted.
  uint64_t* amounts = amounts_.EnsureSize(2 * rows);
  uint64_t* sums = sums_.EnsureSize(kPlanes * rows + 1);
  Result* result = results_.Zeros(count);
  for (job.rows.output = 0; job.rows.output < count; ++job.rows.output, ++result) {
    device_.Launch("score rows", ScoreRowsKernel, device_.ThreadEach(rows), job, places, amounts,
                   result);
    sorter_.Sort({places, places + rows, amounts, amounts + rows}, std::array<size_t, 2>{0, rows});
    device_.Launch("round a curve's weights", CurveUnitsKernel, device_.ThreadEach(rows),
                   amounts + rows, rows, result, sums);
    sorter_.RunningSums(sums, kPlanes * rows + 1);
    AddTerms(device_, "sum a curve's strips", rows,
             Strips{job.curve, rows, places + rows, sums, result}, &result->strips);
  }
  std::vector<CurveArea> areas;
  for (const Result& own : results_.Download(count))
    areas.push_back({own.all, SumOfWords(own.strips)});
  return areas;
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
