#include <algorithm>
#include <cfloat>

#include "src/conformance/reference/reference.h"
#include "src/predict/stock_intercepts.h"

namespace reproboost::reference {

int32_t LeafOf(const Table& table, const Tree& tree, size_t row) {
  int32_t id = 0;
  while (!tree.nodes[id].is_leaf()) {
    id = Decision(tree, id).GoesLeft(table, row) ? tree.nodes[id].left : tree.nodes[id].right;
  }
  return id;
}

Margins Predict(const Table& table, const Params& params, const Model& model,
                const std::set<size_t>& dropped) {
  Margins margins = StartingMargins(table, params.objective, model.base_score);
  for (size_t row = 0; row < table.rows(); ++row) {
    std::vector<std::vector<double>> terms(margins.size());
    for (size_t index = 0; index < model.trees.size(); ++index) {
      if (dropped.contains(index)) continue;
      const Tree& tree = model.trees[index];
      const int32_t id = LeafOf(table, tree, row);
      const std::vector<float> leaf =
          tree.has_vector_leaves() ? tree.leaf_vectors.at(id) : std::vector{tree.nodes[id].value};
      for (size_t k = 0; k < leaf.size(); ++k)
        terms[tree.output + k].push_back(leaf[k] * tree.weight);
    }
    // Under DART the trees are summed exactly, and else as floats, in their order.
    for (size_t k = 0; k < margins.size(); ++k) {
      for (const double term : params.dropout ? std::vector{Sum(terms[k])} : terms[k]) {
        margins[k][row] = static_cast<float>(margins[k][row] + term);
      }
    }
  }
  return margins;
}

Margins ServedMargins(const Table& table, Params params, Model model) {
  params.dropout.reset();
  const Link link = params.objective.link;
  if (link != Link::kExp && link != Link::kSigmoid) return Predict(table, params, model);
  for (float& score : model.base_score) {
    score = link == Link::kExp ? StockLog(score)
                               : -StockLog(1 / std::clamp(score, 1e-6F, 1 - 1e-6F) - 1);
  }
  params.objective.name = "reg:squarederror";  // Which has no link.
  return Predict(table, params, model);
}

std::vector<float> Linked(const Objective& objective, std::vector<float> margins) {
  const auto largest = std::ranges::max_element(margins);
  if (objective.PredictsClassIndex()) return {static_cast<float>(largest - margins.begin())};
  const float top = *largest;
  double total = 0;
  for (const float margin : margins) total += Exp(margin - top);
  if (objective.link == Link::kSorted) std::ranges::stable_sort(margins);
  for (size_t k = 0; k < margins.size(); ++k) {
    float& value = margins[k];
    if (objective.link == Link::kSigmoid) value = 1 / (Exp(std::min(-value, 88.7F)) + 1);
    if (objective.link == Link::kExp) value = Exp(value);
    if (objective.link == Link::kStep) value = value > 0 ? 1 : 0;
    if (objective.link == Link::kSoftmax) value = Exp(value - top) / static_cast<float>(total);
    if (objective.link == Link::kCumulative && k > 0)
      value = margins[k - 1] + (1e-6F + SoftPlus(value));
    if (objective.link == Link::kExpm1)
      value = std::clamp<float>(Expm1(value), -0x1.fffffep-1F, FLT_MAX);
  }
  return margins;
}

double Score(const Table& table, const Objective& objective, const Metric& metric,
             const Margins& margins) {
  if (const auto* of_queries = std::get_if<QueryMetric>(&metric.measure))
    return RankingScore(table, *of_queries, margins.front());
  if (metric.name == "auc") return RankingScore(table, {RankMeasure::kRoc}, margins.front());
  if (metric.name == "cox-nloglik") return CoxScore(table, margins.front());
  std::vector<double> terms;
  std::vector<double> weights;
  for (size_t row = 0; row < table.rows(); ++row) {
    std::vector<float> own;
    for (const std::vector<float>& output : margins) own.push_back(output[row]);
    const float weight = table.Weight(row);
    const auto bounds = table.lower_bounds.empty()
                            ? std::array<float, 2>()
                            : std::array{table.lower_bounds[row], table.upper_bounds[row]};
    for (const Term& term : metric.Terms(objective, margins.size())) {
      terms.push_back(term.Weighted(
          {1, own.size(), own.data(), &table.labels[row], &weight, bounds.data()}, 0));
    }
    weights.push_back(weight);
  }
  const size_t terms_per_row = terms.size() / table.rows();
  return metric.FromMean(Sum(terms) / (Sum(weights) * static_cast<double>(terms_per_row)));
}

}  // namespace reproboost::reference
