#include "src/backend/cuda/allowed_columns.h"

#include <array>
#include "src/backend/cuda/warp.h"

namespace reproboost::RB_CUDA_NAMESPACE {
namespace {

// Three draws, each from the one before. A warp keeps only each one's highest winning ticket.
class DrawnColumns {
 public:
  __device__ DrawnColumns(const std::array<ColumnDraw, 3>& draws, const ColumnPolicy* policies,
                          uint32_t columns)
      : draws_(draws), policies_(policies) {
    size_t offered = columns;
    for (size_t draw = 0; draw < draws.size(); ++draw) {
      const size_t wanted = draws[draw].Count(offered);
      // Tickets are spread evenly, so halving their range soon meets the count.
      for (uint64_t low = 0, high = kAll; offered != wanted;) {
        limits_[draw] = low + (high - low) / 2;
        uint32_t own = 0;
        for (uint32_t column = Lane(); column < columns; column += kWarpSize)
          own += Has(column) ? 1 : 0;
        offered = ReduceToAllLanes(own, Plus());
        if (offered < wanted) low = limits_[draw] + 1;
        if (offered > wanted) high = limits_[draw];
      }
    }
  }

  __device__ bool Has(uint32_t column) const {
    bool has = true;
    for (size_t draw = 0; draw < draws_.size(); ++draw) {
      has =
          has && (limits_[draw] == kAll || draws_[draw].Ticket(policies_[column]) <= limits_[draw]);
    }
    return has;
  }

 private:
  static constexpr uint64_t kAll = ~uint64_t{0};

  std::array<ColumnDraw, 3> draws_;
  const ColumnPolicy* policies_;
  std::array<uint64_t, 3> limits_ = {kAll, kAll, kAll};
};

// A warp takes a node.
__global__ void AllowedKernel(TreeJob job, TreeSample sample, bool has_groups,
                              InteractionView groups, uint32_t columns, BitWord* sets) {
  const TreeState& state = *job.state;
  for (size_t i = WarpIndex(); i < state.searches; i += WarpCount()) {
    const auto index = static_cast<uint32_t>(state.first_fresh + i);
    const DrawnColumns drawn({sample.ForTree(), sample.ForLevel(job.nodes[index].depth),
                              sample.ForNode(state.first_fresh_id + i)},
                             job.policies, columns);
    const bool is_constrained = has_groups && index != 0;
    BitWord* own = sets + i * WordsFor(columns);
    for (uint32_t column = Lane(); column - Lane() < columns; column += kWarpSize) {
      const BitWord word =
          __ballot_sync(kWholeWarp, !is_constrained && column < columns && drawn.Has(column));
      if (Lane() == 0) own[column / kWordBits] = word;
    }
    if (!is_constrained) continue;

    __syncwarp();
    const auto for_path = [&](auto visit) {
      for (uint32_t node = index; node != 0;) {
        node = job.nodes[node].parent;
        visit(job.nodes[node].split.candidate.rule.column);
      }
    };
    const auto allow = [&](uint32_t column) {
      if (drawn.Has(column)) atomicOr(&own[column / kWordBits], BitWord{1} << column % kWordBits);
    };
    groups.ForEachAllowed(for_path, allow, Lane(), kWarpSize);
  }
}

}  // namespace

AllowedColumns::AllowedColumns(const Device& device, size_t columns,
                               const std::optional<Interactions>& groups)
    : device_(device), columns_(columns) {
  if (groups)
    groups_ = {groups->view().groups, starts_.Upload(groups->starts),
               members_.Upload(groups->members)};
}

const BitWord* AllowedColumns::ForFresh(const TreeJob& job, const TreeSample& sample,
                                        size_t most_nodes) {
  if (!groups_ && !sample.DrawsColumns()) return nullptr;
  device_.Launch("draw columns", AllowedKernel, device_.WarpEach(most_nodes), job, sample,
                 groups_.has_value(), groups_.value_or(InteractionView{}),
                 static_cast<uint32_t>(columns_), sets_.data());
  return sets_.data();
}

}  // namespace reproboost::RB_CUDA_NAMESPACE
