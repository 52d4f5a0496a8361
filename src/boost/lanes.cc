#include "src/boost/lanes.h"

#include <algorithm>
#include <utility>

namespace reproboost {
namespace {

// Each lane takes memory for its rows and histograms, and cannot be interrupted within a tree.
bool LanesPay(size_t rows, const BinLayout& layout, size_t outputs, size_t threads) {
  constexpr size_t kMostRows = size_t{1} << 18;
  constexpr size_t kMostSlots = size_t{1} << 15;
  constexpr size_t kMostCells = size_t{1} << 24;
  constexpr size_t kCellsForAThread = size_t{1} << 18;
  const size_t cells = rows * layout.columns.size();
  if (outputs == 1 || threads == 1) return false;
  if (rows > kMostRows || layout.slots > kMostSlots || cells > kMostCells) return false;
  const size_t busy_in_one_tree = std::min(threads, cells / kCellsForAThread);
  return 4 * outputs >= 3 * busy_in_one_tree * CeilDiv(outputs, threads);
}

}  // namespace

std::unique_ptr<Lanes> Lanes::Open(Workspace& workspace, size_t outputs,
                                   const MakeGrower& make_grower, const Context& context) {
  if (!LanesPay(workspace.rows(), workspace.layout(), outputs, context.threads())) return nullptr;
  auto opened = std::make_unique<Lanes>(outputs, context);
  while (opened->size() < std::min(outputs, context.threads())) {
    Own& lane = *opened->lanes_.emplace_back(std::make_unique<Own>());
    lane.workspace = workspace.Fork(lane.context);
    if (!lane.workspace) return nullptr;
    lane.grower = make_grower(*lane.workspace, lane.context);
  }
  return opened;
}

void Lanes::ForEachOutput(const std::function<void(size_t, Lane)>& grow) {
  context_.ParallelFor(outputs_, [&](size_t output, size_t thread) {
    const Own& lane = *lanes_[outputs_ < context_.threads() ? output : thread];
    grow(output, {*lane.workspace, *lane.grower});
  });
  for (const std::unique_ptr<Own>& lane : lanes_) {
    for (const std::string& text : std::exchange(lane->warnings, {})) {
      if (warned_.insert(text).second) context_.Warn(text);
    }
  }
}

}  // namespace reproboost
