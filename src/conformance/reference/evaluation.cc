#include "src/conformance/reference/reference.h"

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
