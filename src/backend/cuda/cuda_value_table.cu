#include "src/backend/cuda/cuda_value_table.h"

#include <optional>
#include <utility>
#include <vector>

#include "src/backend/cuda/device_gradients.h"
#include "src/backend/cuda/paged_array.h"
#include "src/backend/cuda/threads.h"
#include "src/backend/cuda/upload.h"
#include "src/backend/value_entries.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// Row by row, so that a page is one stretch.
__global__ void StoreTileKernel(DeviceDenseTile tile, size_t columns, float* values) {
  for (size_t i = ThreadIndex(); i < tile.size; i += ThreadCount()) {
    values[tile.rows.begin * columns + i] =
        tile.values[i % columns * tile.rows.size() + i / columns];
  }
}

// Where a tree lies in the arrays of a forest.
struct TreePlace {
  size_t first_node;
  size_t first_code;
  size_t first_vector;
  size_t width;
  size_t output;
};

struct Forest {
  std::vector<TreePlace> places;
  std::vector<FlatNode> nodes;
  std::vector<float> codes;
  std::vector<float> vectors;

  void Add(const FlatTree& tree) {
    places.push_back({nodes.size(), codes.size(), vectors.size(), tree.width, tree.output});
    nodes.insert(nodes.end(), tree.nodes.begin(), tree.nodes.end());
    codes.insert(codes.end(), tree.codes.begin(), tree.codes.end());
    vectors.insert(vectors.end(), tree.vectors.begin(), tree.vectors.end());
  }
  size_t Bytes() const {
    return nodes.size() * sizeof(FlatNode) + (codes.size() + vectors.size()) * sizeof(float);
  }
};

struct AddTreesJob {
  const TreePlace* places;
  size_t trees;
  const FlatNode* nodes;
  const float* codes;
  const float* vectors;
  float* margins;
  size_t rows;
};

// A thread takes its row through all trees, so the row stays in the cache and the sum in order.
template <typename View>
__global__ void AddTreesKernel(AddTreesJob job, View view, Range rows) {
  for (size_t row = rows.begin + ThreadIndex(); row < rows.end; row += ThreadCount()) {
    for (size_t tree = 0; tree < job.trees; ++tree) {
      const TreePlace place = job.places[tree];
      const FlatNode* root = job.nodes + place.first_node;
      const FlatNode* leaf = LeafOf(root, job.codes + place.first_code, view, row);
      const float* values = place.width == 1
                                ? &leaf->value
                                : job.vectors + place.first_vector + (leaf - root) * place.width;
      for (size_t k = 0; k < place.width; ++k) {
        job.margins[(place.output + k) * job.rows + row] += values[k];
      }
    }
  }
}

struct LeafSumJob {
  const FlatNode* nodes;
  size_t node_count;
  const float* codes;
  const float* g;
  const float* h;
  Grid grid;
  LimbSum* sums;
};

template <typename View>
__global__ void SumByLeafKernel(LeafSumJob job, View view, Range rows) {
  for (size_t row = rows.begin + ThreadIndex(); row < rows.end; row += ThreadCount()) {
    LimbSum* of_leaf = job.sums + (LeafOf(job.nodes, job.codes, view, row) - job.nodes);
    for (int limb = 0; limb < job.grid.limbs; ++limb) {
      const Limb rounded = RoundToLimb({job.g[row], job.h[row]}, job.grid, limb);
      AtomicAdd(of_leaf + limb * job.node_count, rounded.As<int64_t>());
    }
  }
}

class CudaValueTable final : public DeviceGradients<ValueTable> {
 public:
  CudaValueTable(const Device& device, const Dataset& dataset, ResidentRows rows, size_t outputs)
      : DeviceGradients(device, dataset, std::move(rows), outputs), columns_(dataset.columns()) {
    dataset.is_sparse() ? StoreSparse(dataset) : StoreDense(dataset);
  }

  void AddTrees(std::span<const FlatTree> trees) override {
    const Device::Scope scope(device());
    ForEachPage([&]<typename View>(Range page, View view) {
      for (size_t next = 0; next < trees.size();) {
        Forest forest;
        while (next < trees.size() && forest.Bytes() < kForestBytes) forest.Add(trees[next++]);
        const AddTreesJob job{places_.Upload(forest.places),
                              forest.places.size(),
                              nodes_.Upload(forest.nodes),
                              codes_.Upload(forest.codes),
                              vectors_.Upload(forest.vectors),
                              margins(0),
                              rows()};
        device().context().Poll();
        device().Launch("run trees on values", AddTreesKernel<View>,
                        device().ThreadEach(page.size()), job, view, page);
      }
    });
  }

  void MixTrees(std::span<const MixedTree> trees, bool restarts) override {
    const Device::Scope scope(device());
    if (restarts) mix().Restart();
    ForEachPage([&](Range page, auto view) { mix().Add(trees, page, view); });
  }

  std::vector<LimbSum> SumByLeaf(const FlatTree& tree, const Grid& grid) override {
    const Device::Scope scope(device());
    const size_t count = grid.limbs * tree.nodes.size();
    const LeafSumJob job{nodes_.Upload(tree.nodes),  tree.nodes.size(),
                         codes_.Upload(tree.codes),  gradients().g(tree.output),
                         gradients().h(tree.output), grid,
                         sums_.Zeros(count)};
    ForEachPage([&]<typename View>(Range page, View view) {
      device().Launch("sum gradients by leaf", SumByLeafKernel<View>,
                      device().ThreadEach(page.size()), job, view, page);
    });
    return device().Download(job.sums, count);
  }

 private:
  static constexpr size_t kForestBytes = size_t{1} << 18;  // For one launch.

  // An evaluation set never needs them.
  Gradients& gradients() override {
    return gradients_ ? *gradients_ : gradients_.emplace(device(), rows(), outputs());
  }

  template <typename Visit>
  void ForEachPage(Visit visit) {
    dense_.ForEachPage([&](Range page, const float* values) {
      visit(page, DenseValuesView{values, columns_, 1});
    });
    sparse_.ForEachPage([&](Range page, const ValueEntry* entries) {
      visit(page, SparseValuesView{offsets_.data(), entries});
    });
  }

  void StoreDense(const Dataset& dataset) {
    dense_.Reserve(dataset.storage(), rows() * columns_);
    const auto append = [&](const DeviceDenseTile& tile) {
      dense_.Append(tile.rows, tile.size, [&](float* values) {
        device().Launch("store values", StoreTileKernel, device().ThreadEach(tile.size), tile,
                        columns_, values);
      });
    };
    ForEachDenseTile(device(), dataset, {0, columns_}, append, WeightlessRows::kShow);
  }

  void StoreSparse(const Dataset& dataset) {
    const ValueEntries all(dataset, device().context());
    offsets_.Upload(all.offsets);
    sparse_.Reserve(dataset.storage(), all.offsets.back());
    const size_t tile_rows = TileRows(device(), dataset.census().longest_row);
    for (size_t index = 0; index < CeilDiv(rows(), tile_rows); ++index) {
      const Range tile = Range{0, rows()}.Chunk(tile_rows, index);
      const Range own{all.offsets[tile.begin], all.offsets[tile.end]};
      sparse_.Append(tile, own.size(), [&](ValueEntry* entries) {
        device().CopyIn(all.entries.span(own), entries + own.begin);
      });
    }
  }

  size_t columns_;

  PagedArray<float> dense_{device()};  // One of these two has no pages.
  PagedArray<ValueEntry> sparse_{device()};
  DeviceBuffer<size_t> offsets_{device()};
  DeviceBuffer<TreePlace> places_{device()};
  DeviceBuffer<FlatNode> nodes_{device()};
  DeviceBuffer<float> codes_{device()};
  DeviceBuffer<float> vectors_{device()};
  std::optional<Gradients> gradients_;
  DeviceBuffer<LimbSum> sums_{device()};
};

}  // namespace

std::unique_ptr<ValueTable> MakeValueTable(const Device& device, const Dataset& dataset,
                                           ResidentRows rows, size_t outputs) {
  return std::make_unique<CudaValueTable>(device, dataset, std::move(rows), outputs);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
