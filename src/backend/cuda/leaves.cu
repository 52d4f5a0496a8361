#include "src/backend/cuda/leaves.h"

#include <algorithm>
#include <span>
#include "src/backend/cuda/threads.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

template <typename View, typename Visit>
__global__ void LeafKernel(View view, Range rows, BinnedTreeView tree, Visit visit) {
  for (size_t row = rows.begin + ThreadIndex(); row < rows.end; row += ThreadCount()) {
    const uint32_t leaf = tree.LeafOf(view, row);
    visit(row, leaf, tree.nodes[leaf]);
  }
}

struct AddLeaf {
  float* margins;

  __device__ void operator()(size_t row, uint32_t /*leaf*/, const BinnedNode& node) const {
    margins[row] += node.value;
  }
};

struct KeepLeaf {
  uint32_t* leaves;

  __device__ void operator()(size_t row, uint32_t leaf, const BinnedNode& /*node*/) const {
    leaves[row] = leaf;
  }
};

struct AddToLeaf {
  const float* g;
  const float* h;
  Grid grid;
  RowSample sample;
  const uint64_t* keys;
  size_t nodes;
  LimbSum* sums;

  __device__ void operator()(size_t row, uint32_t leaf, const BinnedNode& /*node*/) const {
    if (!sample.KeepsAll() && !sample.Keeps(keys[row])) return;
    for (int limb = 0; limb < grid.limbs; ++limb) {
      AtomicAdd(sums + limb * nodes + leaf,
                RoundToLimb({g[row], h[row]}, grid, limb).As<int64_t>());
    }
  }
};

}  // namespace

template <typename Visit>
void Leaves::Walk(const char* name, const BinnedTree& tree, Visit visit) {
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
    device_.Launch(name, LeafKernel<View, Visit>, device_.ThreadEach(page.size()), codes_view, page,
                   view, visit);
  });
}

void Leaves::AddTo(float* margins, const BinnedTree& tree) {
  Walk("add leaves", tree, AddLeaf{margins});
}

std::vector<uint32_t> Leaves::OfEachRow(const BinnedTree& tree) {
  const DeviceBuffer<uint32_t> leaves(device_, rows_);
  Walk("find leaves", tree, KeepLeaf{leaves.data()});
  return leaves.Download(rows_);
}

std::vector<LimbSum> Leaves::Sum(const BinnedTree& tree, Gradients& gradients, size_t output,
                                 const Grid& grid, RowSample sample) {
  const size_t count = grid.limbs * tree.nodes.size();
  Walk("sum gradients by leaf", tree,
       AddToLeaf{gradients.g(output), gradients.h(output), grid, sample,
                 gradients.row_keys().data(), tree.nodes.size(), sums_.Zeros(count)});
  return sums_.Download(count);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
