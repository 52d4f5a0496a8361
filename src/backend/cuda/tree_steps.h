// The small kernels between the large ones. They do what the grower does between two levels, from
// the same rules, and write the tasks that it would upload.
#pragma once

#include "src/backend/cuda/tree_state.h"

namespace reproboost::RB_CUDA_NAMESPACE {

void ChooseGridOn(const Device& device, const TreeJob& job, const ExponentVotes* votes);
// `sums` are those of each limb over all rows. The root is then fresh.
void MakeRoot(const Device& device, const TreeJob& job, const LimbSum* sums);
// After a search. Writes the partitions, of which there are none once the tree is done.
void ChooseParents(const Device& device, const TreeJob& job);
// After the partitions. Writes the sums and the searches.
void MakeChildren(const Device& device, const TreeJob& job);

}  // namespace reproboost::RB_CUDA_NAMESPACE
