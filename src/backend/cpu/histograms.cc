#include "src/backend/cpu/histograms.h"

#include <algorithm>
#include <array>

namespace reproboost::cpu {

Histograms::Histograms(const BinnedTable& table, const RowOrder& order, Workers& workers,
                       SimdTarget target, const Context& context)
    : table_(table),
      order_(order),
      workers_(workers),
      target_(target),
      context_(context),
      builder_(table, target, context),
      compact_(context.threads()),
      vector_splits_(HostPlace(context, target), table.layout()) {
  for (const Panel& panel : table.panels()) {
    row_values_ += panel.row_values;
    widest_panel_ = std::max(widest_panel_, panel.slots.size());
  }
}

void Histograms::SetPolicies(std::span<const ColumnPolicy> policies) {
  policies_.assign(policies.begin(), policies.end());
}

void Histograms::StartTree(std::span<const Grid> grids, const TreeLimbs& limbs) {
  grids_.assign(grids.begin(), grids.end());
  limbs_ = limbs;
  kept_.StartTree(table_.layout().slots * limbs.count);
}

NodeSplit Histograms::SearchRoot(const SplitQuery& root, const SplitParams& params) {
  const std::array tasks = {HistogramTask{{0, limbs_.rows}, 0}};
  return BuildAndSearch(tasks, {&root, 1}, params).front();
}

std::vector<NodeSplit> Histograms::SearchChildren(const Level& level,
                                                  std::span<const RowIndex> left_rows,
                                                  const SplitParams& params) {
  Level own{level.parents};
  for (size_t i = 0; i < own.parents.size(); ++i) {
    ParentNode& parent = own.parents[i];
    const SplitQuery& left = level.children[2 * i];
    if (!parent.has_histogram || !left.outputs.empty()) continue;
    const size_t larger = std::max<size_t>(left_rows[i], parent.positions.size() - left_rows[i]);
    parent.has_histogram = kept_.At(left.histogram) != nullptr && FormFor(larger) != Form::kCompact;
  }
  return BuildAndSearch(TasksFor(own, left_rows, workers_), level.children, params);
}

// Near each limit, the forms on either side take about equally long.
Histograms::Form Histograms::FormFor(size_t rows) const {
  constexpr size_t kCachedBytes = size_t{2} << 20;
  if (!workers_.is_alone() || table_.page_rows() < limbs_.rows) return Form::kKept;
  const size_t values = rows * row_values_;
  const size_t slots = table_.layout().slots;
  // One thread does all for a compact node, where many could share a wide one's panels.
  const size_t forgone = slots > kCachedSums ? CeilDiv(context_.threads(), 4) : 1;
  if (2 * forgone * values < slots && !table_.layout().has_categories) return Form::kCompact;
  const bool all_fit_in_cache = kept_.ids() * kept_.length() * sizeof(LimbSum) <= kCachedBytes;
  const bool can_pass = widest_panel_ * limbs_.count <= kCachedSums && kept_.ids() > 1;
  return values < 8 * slots && can_pass && !all_fit_in_cache ? Form::kUnkept : Form::kKept;
}

Histograms::Plan Histograms::PlanFor(std::span<const HistogramTask> tasks,
                                     std::span<const SplitQuery> queries) {
  for (const SplitQuery& query : queries) kept_.Admit(query.histogram);
  positions_.resize(kept_.ids());
  Plan plan;
  for (const HistogramTask& task : tasks) {
    const HistogramId id = queries[task.node].histogram;
    // The left child, which comes first, was named with the parent's.
    if (task.sibling && *task.sibling > task.node) kept_.Swap(id, queries[*task.sibling].histogram);
    const Form form =
        queries[task.node].outputs.empty() ? FormFor(task.positions.size()) : Form::kKept;
    if (form != Form::kKept) {
      kept_.LetGo(id);
      positions_[id] = task.positions;
    }
    (form == Form::kCompact ? plan.compact : plan.full).push_back(task);
    if (form == Form::kCompact) continue;
    plan.nodes.push_back(
        {order_.RowsAt(task.positions), form == Form::kKept ? kept_.Keep(id) : nullptr});
  }
  return plan;
}

std::vector<NodeSplit> Histograms::BuildAndSearch(std::span<const HistogramTask> tasks,
                                                  std::span<const SplitQuery> queries,
                                                  const SplitParams& params) {
  const Plan plan = PlanFor(tasks, queries);
  const bool has_vectors = !queries.front().outputs.empty();
  const bool searches_meanwhile = workers_.is_alone() && !has_vectors;
  if (!searches_meanwhile) {
    builder_.Build(plan.nodes, limbs_, nullptr);
    AddOtherWorkers(
        tasks, queries, workers_, [&](HistogramId id) { return Read(id); },
        [&](HistogramId id, auto sums) { std::ranges::copy(sums, kept_.At(id)); });
  }
  if (has_vectors) {
    return vector_splits_.Search(
        tasks, queries, [&](HistogramId id) { return kept_.At(id); }, grids_,
        SearchOf(queries.front(), params));
  }

  Searches searches;
  for (const SplitQuery& query : queries)
    searches.emplace_back(table_, target_, SearchOf(query, params));
  const auto search = [&](size_t index, PanelSums sums, Range columns) {
    const auto& [positions, node, sibling] = plan.full[index];
    searches[node].Scan(sums, columns);
    if (!sibling) return;
    const PanelSums rest = SumsOf(queries[*sibling], *sums.panel);
    const Range slots = table_.layout().SlotsOf(columns);
    for (int limb = 0; limb < limbs_.count; ++limb) {
      const std::span<LimbSum> from = rest.At(limb, slots);
      std::ranges::transform(from, sums.At(limb, slots), from.begin(), std::minus());
    }
    searches[*sibling].Scan(rest, columns);
  };
  if (searches_meanwhile) {
    builder_.Build(plan.nodes, limbs_, search);
  } else {
    std::vector<LimbSum*> added;
    for (const NodeToAdd& node : plan.nodes) added.push_back(node.histogram);
    ForEachPart(added, search);
  }
  SearchCompact(plan.compact, queries, searches);

  std::vector<NodeSplit> best;
  for (SharedSearch& own : searches) best.push_back(own.TakeBest());
  return best;
}

void Histograms::SearchCompact(std::span<const HistogramTask> tasks,
                               std::span<const SplitQuery> queries, Searches& searches) {
  context_.ParallelFor(tasks.size(), [&](size_t index, size_t thread) {
    const auto& [positions, node, sibling] = tasks[index];
    CompactHistogram& own = compact_[thread];
    Compact(target_, table_, order_.RowsAt(positions), limbs_, own);
    searches[node].Scan(own);
    if (!sibling) return;
    const LimbSum* less = own.sums.data();
    for (int limb = 0; limb < limbs_.count; ++limb) {
      LimbSum* from = kept_.At(queries[*sibling].histogram) + limb * table_.layout().slots;
      for (const SlotIndex slot : own.slots) from[slot] = from[slot] - *less++;
    }
  });

  std::vector<size_t> siblings;
  std::vector<LimbSum*> histograms;
  for (const auto& [positions, node, sibling] : tasks) {
    if (!sibling) continue;
    siblings.push_back(*sibling);
    histograms.push_back(kept_.At(queries[*sibling].histogram));
  }
  ForEachPart(histograms, [&](size_t index, PanelSums sums, Range columns) {
    searches[siblings[index]].Scan(sums, columns);
  });
}

void Histograms::ForEachPart(std::span<LimbSum* const> histograms,
                             const HistogramBuilder::Done& visit) const {
  std::vector<const Panel*> panels;
  for (size_t i = 0; i < histograms.size(); ++i) {
    for (const Panel& panel : table_.panels()) panels.push_back(&panel);
  }
  builder_.ForEachPart(panels, [&](size_t part, Range columns) {
    const size_t index = part / table_.panels().size();
    visit(index, PanelSums::In(histograms[index], *panels[part], table_.layout()), columns);
  });
}

std::vector<LimbSum> Histograms::Read(HistogramId histogram) {
  if (kept_.At(histogram) == nullptr) {
    builder_.Build(
        std::array{NodeToAdd{order_.RowsAt(positions_[histogram]), kept_.Keep(histogram)}}, limbs_,
        nullptr);
  }
  return {kept_.At(histogram), kept_.At(histogram) + kept_.length()};
}

NodeSearch Histograms::SearchOf(const SplitQuery& query, const SplitParams& params) const {
  const BinLayout& layout = table_.layout();
  return {query.total,
          kept_.At(query.histogram),
          layout.slots,
          layout.columns.data(),
          policies_.data(),
          query.columns.empty() ? nullptr : query.columns.data(),
          query.bounds,
          grids_.front(),
          params};
}

}  // namespace reproboost::cpu
