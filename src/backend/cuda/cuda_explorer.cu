// The host asks for a tree's steps without knowing what they will find: kernels read their tasks
// and how many there are from device memory, and those past the tree's end do nothing. One download
// then brings all nodes.
//
// Two things must be guessed beforehand: the number of limbs, and the room for nodes. After a wrong
// guess the tree starts again, and later trees keep the correction.
#include "src/backend/cuda/cuda_explorer.h"

#include <algorithm>
#include <map>
#include <vector>
#include "src/backend/cuda/allowed_columns.h"
#include "src/backend/cuda/tree_steps.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// What a tree's parameters allow. These count only the splits whose children are searched.
struct TreeShape {
  TreeShape(const TreeParams& params, size_t rows, size_t most_ahead) : splits(rows), steps(rows) {
    // Without a limit on leaves the order of splits shows only in the ids, which columns are drawn
    // by.
    const bool draws_by_id = params.colsample_bynode < 1;
    if (params.policy == GrowPolicy::kLossguide && (params.max_leaves != 0 || draws_by_id)) {
      leaves_ahead = draws_by_id ? 1 : most_ahead;
    }
    if (params.max_leaves != 0) {
      steps = std::min(steps, std::max<size_t>(params.max_leaves, 2) - 2);
      splits = std::min(splits, leaves_ahead > 1 ? steps + params.max_leaves : steps);
    }
    if (params.max_depth != 0) {
      splits = std::min(splits, (size_t{1} << std::min<size_t>(params.max_depth - 1, 32)) - 1);
      steps = std::min(steps, leaves_ahead == 0 ? params.max_depth - 1 : splits);
    }
    // Each step settles a leaf or more, so even a chain of them takes at most 16 waits.
    steps_per_wait =
        leaves_ahead == 0 ? 32 : std::clamp<size_t>(CeilDiv(params.max_leaves, 16), 16, 256);
  }

  size_t leaves_ahead = 0;
  size_t splits;
  size_t steps;
  size_t steps_per_wait;
};

// A tree's memory. The state, the nodes and their codes follow one another, for one download.
class TreeMemory {
 public:
  explicit TreeMemory(TreeKernels& kernels) : kernels_(kernels), device_(kernels.device) {}

  // Returns it cleared.
  TreeJob Prepare(const TreeParams& params, size_t leaves_ahead, size_t splits, int limbs) {
    nodes_ = 2 * splits + 1;
    const size_t parents = MostParents(leaves_ahead, splits);
    const size_t length = kernels_.table.layout().slots * limbs;
    if (histograms_.size() < (splits + 1) * length) histograms_.Resize((splits + 1) * length);
    kernels_.search.Reserve(2 * parents);
    std::byte* record = record_.Zeros(RecordBytes());
    return {.params = params,
            .leaves_ahead = static_cast<uint32_t>(leaves_ahead),
            .most_splits = static_cast<uint32_t>(splits),
            .limbs = limbs,
            .rows = static_cast<RowIndex>(kernels_.order.size()),
            .state = reinterpret_cast<TreeState*>(record),
            .nodes = reinterpret_cast<DeviceNode*>(record + sizeof(TreeState)),
            .right_codes = reinterpret_cast<BitWord*>(record + CodesOffset()),
            .code_words = kernels_.search.code_words(),
            .histograms = histograms_.Zeros((splits + 1) * length),
            .histogram_length = length,
            .frontier = frontier_.EnsureDefined(leaves_ahead == 0 ? 0 : nodes_),
            .candidates = candidates_.EnsureDefined(leaves_ahead == 0 ? 0 : nodes_),
            .parents = parents_.EnsureSize(parents),
            .partitions = partitions_.EnsureDefined(parents),
            .sums = sums_.EnsureDefined(parents),
            .searches = searches_.EnsureDefined(2 * parents),
            .order = kernels_.order.view(),
            .columns = kernels_.table.device_columns(),
            .policies = kernels_.search.policies()};
  }

  static size_t MostParents(size_t leaves_ahead, size_t splits) {
    return std::max<size_t>(leaves_ahead == 0 ? splits : std::min(leaves_ahead, splits), 1);
  }

  // Waits for the device.
  TreeState Fetch() {
    copy_.EnsureSize(RecordBytes());
    device_.DownloadTo(record_.data(), copy_.span({0, RecordBytes()}));
    return *reinterpret_cast<const TreeState*>(copy_.data());
  }

  ExploredTree Fetched(const TreeState& state) const {
    const auto* nodes = reinterpret_cast<const DeviceNode*>(copy_.data() + sizeof(TreeState));
    const auto* codes = reinterpret_cast<const BitWord*>(copy_.data() + CodesOffset());
    ExploredTree tree{state.choice, nodes[0].total, {}};
    for (size_t i = 0; i < state.nodes; ++i) {
      tree.nodes.push_back(
          {kernels_.search.WithCodes(nodes[i].split, codes + i * kernels_.search.code_words()),
           nodes[i].left});
    }
    return tree;
  }

  void ReleaseHistograms() { histograms_.Resize(0); }

 private:
  size_t CodesOffset() const { return sizeof(TreeState) + nodes_ * sizeof(DeviceNode); }
  size_t RecordBytes() const {
    return CodesOffset() + nodes_ * kernels_.search.code_words() * sizeof(BitWord);
  }

  TreeKernels& kernels_;
  const Device& device_;
  size_t nodes_ = 0;
  HostBuffer<std::byte> copy_;
  DeviceBuffer<std::byte> record_{device_};
  DeviceBuffer<LimbSum> histograms_{device_};
  DeviceBuffer<RankedNode> frontier_{device_};
  DeviceBuffer<RankedNode> candidates_{device_};
  DeviceBuffer<uint32_t> parents_{device_};
  DeviceBuffer<PartitionTask> partitions_{device_};
  DeviceBuffer<SumTask> sums_{device_};
  DeviceBuffer<SearchTask> searches_{device_};
};

class DeviceExplorer final : public TreeExplorer {
 public:
  DeviceExplorer(TreeKernels& kernels, const std::optional<Interactions>& groups)
      : kernels_(kernels),
        device_(kernels.device),
        memory_(kernels),
        allowed_(device_, kernels.table.layout().columns.size(), groups),
        room_(device_.geometry().first_tree_splits) {}

  std::optional<ExploredTree> Explore(size_t output, const TreeParams& params,
                                      const TreeSample& sample) override {
    const Device::Scope scope(device_);
    const TreeShape shape(params, kernels_.order.size(), device_.geometry().leaves_ahead);
    int& limbs = limbs_.try_emplace(output, 1).first->second;
    while (!is_over_budget_) {
      const size_t affordable = AffordableSplits(params, limbs);
      const size_t splits = std::min({shape.splits, room_, affordable});
      const TreeJob job = memory_.Prepare(params, shape.leaves_ahead, splits, limbs);
      const TreeState state = Grow(job, shape, output, sample);
      if (state.choice.grid.limbs == 0) break;
      if (state.choice.grid.limbs != limbs) {
        limbs = state.choice.grid.limbs;
      } else if (!state.is_full) {
        return memory_.Fetched(state);
      } else {
        is_over_budget_ = splits < room_ || splits == affordable;
        room_ = 4 * room_ + 3;
      }
    }
    memory_.ReleaseHistograms();
    return std::nullopt;
  }

 private:
  size_t AffordableSplits(const TreeParams& params, int limbs) const {
    const size_t each =
        kernels_.table.layout().slots * limbs * sizeof(LimbSum) +
        2 * (kernels_.search.BytesPerNode() + sizeof(DeviceNode) + sizeof(SearchTask));
    return std::max<size_t>(params.histogram_bytes / each, 1) - 1;
  }

  TreeState Grow(const TreeJob& job, const TreeShape& shape, size_t output,
                 const TreeSample& sample) {
    const size_t most_parents = TreeMemory::MostParents(shape.leaves_ahead, job.most_splits);
    allowed_.Reserve(2 * most_parents);
    Gradients& gradients = kernels_.gradients;
    ChooseGridOn(device_, job, gradients.CountExponents(output));
    MakeRoot(device_, job,
             gradients.Round({output, output + 1}, &job.state->grid, job.limbs, sample.Rows(),
                             job.order.At(0)));
    SearchFresh(job, sample, 1, 1);
    for (size_t step = 0, parents = 1;;) {
      for (const size_t end = std::min(step + shape.steps_per_wait, shape.steps); step < end;
           ++step) {
        kernels_.order.Partition({job.partitions, parents, &job.state->parents});
        MakeChildren(device_, job);
        SearchFresh(job, sample, parents, 2 * parents);
        parents = std::min(2 * parents, most_parents);
      }
      const TreeState state = memory_.Fetch();
      if (state.parents == 0) return state;
      if (step == shape.steps) Fail(ErrorKind::kDevice, "the device's tree does not end");
      device_.context().Poll();
    }
  }

  void SearchFresh(const TreeJob& job, const TreeSample& sample, size_t most_sums,
                   size_t most_nodes) {
    kernels_.histograms.Sum({job.sums, most_sums, &job.state->sums}, kernels_.gradients.limbs(),
                            job.limbs);
    kernels_.search.Run({job.searches, most_nodes, &job.state->searches},
                        allowed_.ForFresh(job, sample, most_nodes), &job.state->grid, job.limbs,
                        job.params.split);
    ChooseParents(device_, job);
  }

  TreeKernels& kernels_;
  const Device& device_;
  TreeMemory memory_;
  AllowedColumns allowed_;
  std::map<size_t, int> limbs_;  // By output, those of its latest tree.
  size_t room_;                  // For splits.
  bool is_over_budget_ = false;  // Later trees would be so too, each after the work of finding out.
};

}  // namespace

std::unique_ptr<TreeExplorer> MakeDeviceExplorer(TreeKernels& kernels,
                                                 const std::optional<Interactions>& groups) {
  return std::make_unique<DeviceExplorer>(kernels, groups);
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
