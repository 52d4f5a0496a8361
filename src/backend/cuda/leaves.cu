#include "src/backend/cuda/leaves.h"

#include <algorithm>
#include <span>
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// One of the two results is null.
template <typename View>
__global__ void LeafKernel(View view, Range rows, BinnedTreeView tree, float* margins,
                           uint32_t* leaves) {
  for (size_t row = rows.begin + ThreadIndex(); row < rows.end; row += ThreadCount()) {
    const uint32_t leaf = tree.LeafOf(view, row);
    if (margins != nullptr) {
      margins[row] += tree.nodes[leaf].value;
    } else {
      leaves[row] = leaf;
    }
  }
}

}  // namespace

void Leaves::AddTo(float* margins, const BinnedTree& tree) { Walk(tree, margins, nullptr); }

std::vector<uint32_t> Leaves::OfEachRow(const BinnedTree& tree) {
  const DeviceBuffer<uint32_t> leaves(device_, rows_);
  Walk(tree, nullptr, leaves.data());
  return leaves.Download(rows_);
}

void Leaves::Walk(const BinnedTree& tree, float* margins, uint32_t* leaves) {
  constexpr size_t kUsualBytes = size_t{1} << 16;  // So that later trees seldom allocate.
  const auto nodes = std::as_bytes(std::span(tree.nodes));
  const auto codes = std::as_bytes(std::span(tree.right_codes));
  std::byte* copy = tree_.EnsureSize(std::max(nodes.size() + codes.size(), kUsualBytes));
  device_.FillIn(nodes.size() + codes.size(), copy, [&](std::byte* staged) {
    std::ranges::copy(codes, std::ranges::copy(nodes, staged).out);
  });
  const BinnedTreeView view{reinterpret_cast<const BinnedNode*>(copy),
                            reinterpret_cast<const BitWord*>(copy + nodes.size()),
                            table_.device_columns()};
  table_.ForEachPageByColumn([&]<typename View>(Range page, View codes_view) {
    device_.Launch("add leaves", LeafKernel<View>, device_.ThreadEach(page.size()), codes_view,
                   page, view, margins, leaves);
  });
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
